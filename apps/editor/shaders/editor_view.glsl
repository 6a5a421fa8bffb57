// What the shaders that draw in the world share. Positions are measured from the camera.
#define TARN_GLOBALS_BINDING 0
#define TARN_PROJECTION_BINDING 1
#define TARN_TRANSFORMS_BINDING 2
#define TARN_FOG_BINDING 3

// There is no depth buffer, so z only has to clip what is behind the eye. ProjMat has y up.
vec4 for_viewport(vec4 clip) {
    return vec4(clip.x, -clip.y, 0.5 * clip.w, clip.w);
}
