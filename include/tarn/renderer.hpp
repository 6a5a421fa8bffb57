// Draws water into a host's frame. It only records: it never submits, waits or starts a thread.
#pragma once

#include <tarn/api.h>
#include <tarn/blocks.hpp>
#include <tarn/result.hpp>
#include <tarn/ripples.hpp>
#include <tarn/vectors.hpp>
#include <tarn/world.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace tarn {

struct DeviceMemory {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    void* mapped = nullptr; // the address of `offset`, for host-visible memory
    void* user = nullptr;
};

/// Left empty, each resource gets an allocation of its own.
struct DeviceAllocator {
    /// Returns null `memory` on failure.
    std::function<DeviceMemory(const VkMemoryRequirements&, VkMemoryPropertyFlags)> allocate{};
    std::function<void(const DeviceMemory&)> release{};
};

/// Tarn needs Vulkan 1.3 with `dynamicRendering` and `synchronization2`. These it can do without.
struct OptionalFeatures {
    bool int64_atomics = false;         // shaderInt64 and shaderBufferInt64Atomics, for compute tessellation
    bool conditional_rendering = false; // VK_EXT_conditional_rendering and its feature, to skip hidden draws
    bool float16 = false;               // shaderFloat16, for half precision in the lighting
};

struct HostDevice {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr; // the source of every Vulkan call
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    OptionalFeatures enabled{};
    DeviceAllocator allocator{};
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    const VkAllocationCallbacks* allocation_callbacks = nullptr; // must outlast the renderer
    bool debug_labels = false; // names each pass; the instance has VK_EXT_debug_utils
    /// The families of the queues that `draw_split` records for. Leave them alone if they are the same.
    std::uint32_t graphics_family = VK_QUEUE_FAMILY_IGNORED;
    std::uint32_t compute_family = VK_QUEUE_FAMILY_IGNORED;
};

/// Before the host makes its device: which of the `known` features to enable, or why this one will not do.
TARN_API Result<OptionalFeatures> device_requirements(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                                      VkInstance instance, VkPhysicalDevice physical_device,
                                                      const OptionalFeatures& known = {true, true, false});

inline constexpr std::uint32_t water_texture_side = 256;

enum class TextureLoad : std::uint8_t { done, none, later };

/// Foam and algae of each water type's own, streamed with the tiles. They replace ViewFrame's two textures.
struct WaterTextures {
    /// Called in `update` for a water type that a loaded tile has. `foam` and `algae` are RGBA8, hold Tarn's
    /// own, and mean what ViewFrame's do. `later` is asked again in the next frame, and `none` never.
    std::function<TextureLoad(std::size_t water, const WaterType& type, std::span<std::uint8_t> foam,
                              std::span<std::uint8_t> algae)>
        load{};
    std::uint32_t slots = 15; // types that have theirs at one time, up to 127; each takes 0.7 MiB
};

struct RendererDesc {
    HostDevice host{};
    std::uint32_t frames_in_flight = 2;
    VkFormat color_format = VK_FORMAT_R16G16B16A16_SFLOAT; // of ViewFrame::target_color
    VkFormat depth_format = VK_FORMAT_D32_SFLOAT;          // of ViewFrame::target_depth; UNDEFINED for none
    RippleDesc ripples{};
    VkFormat motion_format = VK_FORMAT_UNDEFINED;   // of ViewFrame::target_motion, such as R16G16_SFLOAT
    VkFormat reactive_format = VK_FORMAT_UNDEFINED; // of ViewFrame::target_reactive, such as R8_UNORM
    WaterTextures water_textures{};
    std::function<void(std::string_view message)> warn{}; // told when Tarn does less than it was asked to
};

enum class Tessellation : std::uint8_t { automatic, raster, compute };

/// docs/performance.md says what each leaves out. `reference` skips no work, and is there to measure against.
enum class Quality : std::uint8_t { low, medium, high, reference };

struct ViewDesc {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Tessellation tessellation = Tessellation::automatic;
    bool timestamps = false;
    Quality quality = Quality::medium;
    bool veil = false; // see View::veil
};

/// How clip z from ProjMat becomes the value in the host's depth buffers.
enum class ClipDepth : std::uint8_t {
    zero_to_one,      // Vulkan's; ProjMat may be standard or reversed, with or without a far plane
    minus_one_to_one, // OpenGL's and Minecraft's; the buffer holds (z / w + 1) / 2
};

/// The host's depth before water is drawn. Sampled, in SHADER_READ_ONLY_OPTIMAL.
struct DepthWithoutWater {
    VkImageView view = VK_NULL_HANDLE;
};

/// Another image than DepthWithoutWater. An attachment in DEPTH_STENCIL_ATTACHMENT_OPTIMAL.
struct DepthWithWater {
    VkImageView view = VK_NULL_HANDLE;
};

struct Sun {
    Vec3 direction{0, 1, 0}; // towards it
    Vec3 irradiance{};       // on a surface that faces it, in the units of the scene's colour
    /// Optional, sampled, in SHADER_READ_ONLY_OPTIMAL. A point is lit where its z is at most the stored
    /// depth.
    VkImageView shadow_depth = VK_NULL_HANDLE;
    Mat4 shadow_from_camera{}; // from world position minus the camera's, to (u, v, z)
};

/// A point light, or a spot light where cone_cosine is above -1.
struct LocalLight {
    DVec3 position{};
    Vec3 intensity{};   // irradiance at 1 m, in the units of the scene's colour
    float range_m = 40; // it has faded to nothing here
    Vec3 direction{0, -1, 0};
    float cone_cosine = -1; // of the angle from its axis to its edge
};

inline constexpr std::size_t most_local_lights = 256; // in one view

/// The names that ViewFrame::debug_view accepts.
TARN_API std::span<const std::string_view> debug_views();

/// A view of an image does not say what it is. Whatever a host states here is checked.
struct ImageFacts {
    VkFormat format = VK_FORMAT_UNDEFINED;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    VkImageUsageFlags usage = 0;
};

struct FrameImageFacts {
    ImageFacts scene_color{}, scene_depth{}, target_color{}, target_depth{}, target_motion{},
        target_reactive{};
};

/// One view's frame. Every image leaves in the layout it came in, and the host's barriers surround the call:
/// Tarn samples in fragment and compute shaders, and writes the targets as attachments.
struct ViewFrame {
    Globals globals{};
    Projection projection{}; // perspective or orthographic, looking down -z; any jitter included
    DynamicTransforms transforms{};
    Fog fog{}; // its colour is linear, in the units of the scene's colour
    ClipDepth clip_depth = ClipDepth::zero_to_one;
    bool clip_y_up = true; // clip y = +1 is the images' first row, as with a flipped viewport

    Sun sun{};
    Vec3 sky_irradiance{}; // on level ground, without the sun
    /// A cube map of what surrounds the water, without the sun's disc. Mip levels serve rough water.
    VkImageView surroundings = VK_NULL_HANDLE; // sampled, in SHADER_READ_ONLY_OPTIMAL
    float pre_exposure = 1; // the factor in scene_color and target_color, and not in the light or fog above

    VkImageView scene_color =
        VK_NULL_HANDLE; // the opaque frame, linear; sampled, in SHADER_READ_ONLY_OPTIMAL
    DepthWithoutWater scene_depth{};
    /// Another image than scene_color, in COLOR_ATTACHMENT_OPTIMAL. It holds the same
    /// picture on entry; pixels that water does not change are left alone.
    VkImageView target_color = VK_NULL_HANDLE;
    DepthWithWater target_depth{}; // likewise; null when RendererDesc::depth_format is UNDEFINED

    /// Optional, TRANSFER_DST: receives four floats a pixel, the surface's position minus the camera's and
    /// then the still depth in metres, which is 0 or less where no water shows.
    VkBuffer surface_positions = VK_NULL_HANDLE;

    std::span<const LocalLight> lights{};
    /// Optional, sampled, in SHADER_READ_ONLY_OPTIMAL, with mip levels. Each repeats, in place of Tarn's own:
    /// foam's red channel says where it gathers first, and algae has a colour and that in its alpha.
    VkImageView foam_texture = VK_NULL_HANDLE;
    VkImageView algae_texture = VK_NULL_HANDLE;

    float rain = 0; // from 0 to 1: how many rings it makes
    bool screen_reflections = true;
    bool reflection_filter = true;
    bool culling = true;
    bool water_volume = true; // false leaves what is seen under water to the Fog block
    bool wet_banks = true;    // darkens the host's ground where water has just been
    std::string_view
        debug_view{}; // one of debug_views(), written over the whole target in values from 0 to 1

    /// Given exactly when RendererDesc has their formats, in COLOR_ATTACHMENT_OPTIMAL. Where water shows,
    /// motion becomes the pixels from here to where that water was in the view's frame before: right and
    /// down, without jitter. The share that foam, falls and spray cover is blended over the reactive mask.
    VkImageView target_motion = VK_NULL_HANDLE;
    VkImageView target_reactive = VK_NULL_HANDLE;
    Vec2 jitter_pixels{};       // how far the jitter in ProjMat moves the picture, right and down
    bool reset_history = false; // after a cut: this frame has no motion
    FrameImageFacts facts{};
};

/// A frame in three command buffers, all open and outside any render pass. Submit them in this order, each
/// waiting for a semaphore of the one before at ALL_COMMANDS. The host's own work overlaps `compute`.
struct SplitCommands {
    VkCommandBuffer before = VK_NULL_HANDLE; // graphics; reads only the scene's depth
    VkCommandBuffer compute =
        VK_NULL_HANDLE;                     // reads only the foam and algae textures, shared by both families
    VkCommandBuffer after = VK_NULL_HANDLE; // graphics; uses every image
};

struct PassTime {
    std::string_view pass;
    double milliseconds = 0;
};

/// The working images of one camera. Destroy it before its Renderer, once the GPU is done with it.
class View {
public:
    TARN_API View(View&&) noexcept;
    TARN_API View& operator=(View&&) noexcept;
    TARN_API ~View();

    [[nodiscard]] TARN_API Tessellation tessellation() const;

    /// Each pass's time in the frame drawn last. Empty without ViewDesc::timestamps or while the GPU is at
    /// it.
    [[nodiscard]] TARN_API std::span<const PassTime> pass_times();

    /// How many clusters of the still surface the frame drawn last did not cull. Ask once the GPU is done
    /// with it.
    [[nodiscard]] TARN_API std::uint32_t clusters_drawn() const;

    /// With ViewDesc::veil, what tarn/veil.glsl samples: R32G32B32A32_UINT, which `draw` leaves ready for any
    /// shader in SHADER_READ_ONLY_OPTIMAL. `resize` replaces it.
    [[nodiscard]] TARN_API VkImageView veil() const;

    struct State;

private:
    friend class Renderer;
    explicit View(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

class Renderer {
public:
    TARN_API static Result<Renderer> create(const RendererDesc& desc);
    TARN_API Renderer(Renderer&&) noexcept;
    TARN_API Renderer& operator=(Renderer&&) noexcept;
    TARN_API ~Renderer();

    TARN_API Result<View> create_view(const ViewDesc& desc);

    /// Keeps the view's history, and frees its old images once no frame in flight uses them.
    TARN_API Result<void> resize(View& view, std::uint32_t width, std::uint32_t height);

    /// The device memory that the renderer and its views hold.
    [[nodiscard]] TARN_API std::uint64_t device_bytes() const;

    /// Starts a frame and records the upload of what changed in `world`. The frame that was begun
    /// `frames_in_flight` calls ago must have finished on the GPU. Submit `commands` even if a later `draw`
    /// fails.
    TARN_API Result<void> update(VkCommandBuffer commands, const Snapshot& world, double time_s);

    /// Records the ripples' steps up to this frame's time, outside any render pass. Call it after `update`
    /// and before `draw`, in every frame that has ripples. The first call makes their images and pipelines.
    TARN_API Result<void> stir(VkCommandBuffer commands, const Stirring& stirring);

    /// The newest that has come back, or null. It never waits: `update` collects what the frame
    /// `frames_in_flight` calls ago asked for. Any thread may keep and read the result.
    [[nodiscard]] TARN_API std::shared_ptr<const RippleSquare> readback() const;

    /// Records one view, outside any render pass. Call it after `update`, once a frame for each view.
    TARN_API Result<void> draw(VkCommandBuffer commands, View& view, const ViewFrame& frame);

    /// As `draw`, for async compute. It records the transfers of ownership between the two families.
    TARN_API Result<void> draw_split(const SplitCommands& commands, View& view, const ViewFrame& frame);

    struct State;

private:
    explicit Renderer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace tarn
