// The parameters of a water's look. C++ (water_types.hpp) and GLSL both expand this list, and scene keys,
// checks, blending, the editor, the docs, the world file and the C calls all follow from it.
// A row is MEMBER(name, default, lowest, highest, "Label: meaning"), and each is a float. Add rows at the end.
#ifndef TARN_LOOK_MEMBERS_H
#define TARN_LOOK_MEMBERS_H

#define TARN_LOOK_MEMBERS(MEMBER) \
    MEMBER(amplitude, 1.0F, 0.0F, 4.0F, "Wave height: a multiple of what wind and current make. 0 is flat.") \
    MEMBER(scale, 1.0F, 0.25F, 4.0F, "Wave length: multiplies it.") \
    MEMBER(speed, 1.0F, 0.0F, 4.0F, "Wave speed: multiplies it.") \
    MEMBER(roughness, 1.0F, 0.0F, 4.0F, "Ripples: multiplies those that only tilt the surface.") \
    MEMBER(foam, 1.0F, 0.0F, 4.0F, "Foam: multiplies it.") \
    MEMBER(algae, 0.0F, 0.0F, 1.0F, "Algae: the share of still water's margins that it covers.")

#endif
