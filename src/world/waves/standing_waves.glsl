// The waves that stand in a current, as GLSL and as C++. It follows heave.glsl.
// A texel holds one as a complex number: its amplitude in metres, turned by its phase, which is 0 on a crest.

const float shortest_standing_wave_m = 2.2f;

vec2 phasor(float turns) {
    return vec2(sine_of(turns + 0.25f), sine_of(turns));
}

vec2 turned_by(vec2 wave, vec2 turn) {
    return vec2(wave.x * turn.x - wave.y * turn.y, wave.x * turn.y + wave.y * turn.x);
}

// A metre, of the wave whose speed is the current's. It is within 3% of the dispersion relation up to a
// Froude number of 0.95. No free wave keeps up with faster water, whose antidunes have the deep-water length
// again.
float standing_cycles(float speed_mps, float depth_m) {
    const float per_gravity = 1.0f / 9.81f;
    float head_m = max(speed_mps * speed_mps * per_gravity, 0.01f);
    float squared_froude = head_m / max(depth_m, 0.01f);
    float shoaling = min(max(abs(1.0f - squared_froude * squared_froude * squared_froude), 0.25f), 1.0f);
    return min(sqrt(shoaling) / (6.2831853f * head_m), 1.0f / shortest_standing_wave_m);
}

// Its cycles across a cell, along x and z.
vec2 standing_carrier(vec2 flow_mps, float depth_m, float cell_m) {
    const float slack_mps = 0.8f; // slower water has no clear heading
    float speed_mps = sqrt(flow_mps.x * flow_mps.x + flow_mps.y * flow_mps.y);
    return flow_mps * (cell_m * standing_cycles(speed_mps, depth_m) / max(speed_mps, slack_mps));
}

// The waves at a cell's corners.
struct StandingCell {
    vec2 north_west;
    vec2 north_east;
    vec2 south_west;
    vec2 south_east;
};

// Each corner's wave is run on to the place before they are blended, so a cell may be longer than a wave.
vec2 standing_wave(StandingCell cell, vec2 share, vec2 carrier) {
    vec2 from_west = (1.0f - share.x) * phasor(carrier.x * share.x);
    vec2 from_east = share.x * phasor(carrier.x * (share.x - 1.0f));
    return turned_by(turned_by(cell.north_west, from_west) + turned_by(cell.north_east, from_east),
                     (1.0f - share.y) * phasor(carrier.y * share.y)) +
           turned_by(turned_by(cell.south_west, from_west) + turned_by(cell.south_east, from_east),
                     share.y * phasor(carrier.y * (share.y - 1.0f)));
}

float standing_height(vec2 wave) {
    vec2 squares = wave * wave;
    return wave.x + standing_peaking * (squares.x - squares.y) / sqrt(squares.x + squares.y + 1e-8f);
}
