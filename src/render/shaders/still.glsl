// What the two passes that draw the still surface are told.
layout(push_constant) uniform StillDraw {
    int through_projector;
    int open_sea; // one triangle over the whole target, in place of the mesh
}
still;
