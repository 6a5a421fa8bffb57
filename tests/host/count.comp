#version 460

layout(std430, binding = 0) buffer Counter {
    uint count;
};

void main() {
    ++count;
}
