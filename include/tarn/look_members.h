// The parameters of a water's look. C++ (water_types.hpp) and GLSL both expand this list, and scene keys,
// checks, blending, the editor, the docs, the world file and the C calls all follow from it.
// A row is MEMBER(name, default, lowest, highest, "Label: meaning"), and each is a float. Add rows at the end.
// NAME_red, NAME_green and NAME_blue are one key of a scene, NAME_color.
#ifndef TARN_LOOK_MEMBERS_H
#define TARN_LOOK_MEMBERS_H

#define TARN_LOOK_MEMBERS(MEMBER) \
    MEMBER(amplitude, 1.0F, 0.0F, 4.0F, "Wave height: a multiple of what wind and current make. 0 is flat.") \
    MEMBER(scale, 1.0F, 0.25F, 4.0F, "Wave length: multiplies it.") \
    MEMBER(speed, 1.0F, 0.0F, 4.0F, "Wave speed: multiplies it.") \
    MEMBER(roughness, 1.0F, 0.0F, 4.0F, "Ripples: multiplies those that only tilt the surface.") \
    MEMBER(foam, 1.0F, 0.0F, 4.0F, "Foam: multiplies it.") \
    MEMBER(algae, 0.0F, 0.0F, 1.0F, "Algae: the share of still water's margins that it covers.") \
    MEMBER(foam_red, 1.0F, 0.0F, 1.0F, "Foam's colour: linear.") \
    MEMBER(foam_green, 1.0F, 0.0F, 1.0F, "Likewise.") \
    MEMBER(foam_blue, 1.0F, 0.0F, 1.0F, "Likewise.") \
    MEMBER(glow_red, 0.0F, 0.0F, 100000.0F, "Glow: the light that deep water gives by itself, in the units of the host's colour.") \
    MEMBER(glow_green, 0.0F, 0.0F, 100000.0F, "Likewise.") \
    MEMBER(glow_blue, 0.0F, 0.0F, 100000.0F, "Likewise.") \
    MEMBER(drift, 1.0F, 0.0F, 4.0F, "Drift: multiplies how fast the wind moves what floats.")

#endif
