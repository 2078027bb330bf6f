// The start of the shaders in which a workgroup takes one row. The row is cut into pieces of 16 neighbouring values,
// and in each turn every thread takes one piece.

struct Arguments { width: u32, normalize: u32, epsilon: f32 }

@group(0) @binding(0) var<storage> arguments: Arguments;
@group(0) @binding(1) var<storage> x: array<mat4x4f>;
@group(0) @binding(2) var<storage> gain_bias: array<mat4x4f>;

const THREADS = 64u;

// Each thread's sum and sum of squares.
var<workgroup> moments: array<vec2f, THREADS>;

// What a layer norm subtracts from a row, and then multiplies it by.
struct Standardizing { mean: f32, scale: f32 }

fn filled(value: f32) -> mat4x4f {
    return mat4x4f(vec4f(value), vec4f(value), vec4f(value), vec4f(value));
}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
    return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn total(values: mat4x4f) -> f32 {
    return dot(values[0] + values[1] + values[2] + values[3], vec4f(1));
}

fn standardizing_of(row: u32, thread: u32) -> Standardizing {
    if arguments.normalize == 0u {
        return Standardizing(0.0, 1.0);
    }
    let pieces = arguments.width / 16u;
    // Sums are taken around a value near the mean, so that no large squares cancel.
    let pivot = total(x[row * pieces]) / 16.0;
    var own = vec2f(0);
    for (var piece = thread; piece < pieces; piece += THREADS) {
        let offsets = x[row * pieces + piece] - filled(pivot);
        own += vec2f(total(offsets), total(times(offsets, offsets)));
    }
    moments[thread] = own;
    workgroupBarrier();

    var sums = vec2f(0);
    for (var other = 0u; other < THREADS; other++) {
        sums += moments[other];
    }
    sums /= f32(arguments.width);
    return Standardizing(pivot + sums.x, inverseSqrt(max(sums.y - sums.x * sums.x, 0.0) + arguments.epsilon));
}

// A piece's values, through the layer norm if there is one.
fn read_piece(row: u32, piece: u32, by: Standardizing) -> mat4x4f {
    let pieces = arguments.width / 16u;
    let values = x[row * pieces + piece];
    if arguments.normalize == 0u {
        return values;
    }
    return times((values - filled(by.mean)) * by.scale, gain_bias[piece]) + gain_bias[pieces + piece];
}
