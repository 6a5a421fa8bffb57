// What differs between the draws of one pass.
layout(push_constant) uniform DrawBlock {
    DrawConstants draw;
};
