// The start of the shaders in which a workgroup takes one row, and each thread 16 neighbouring values.

struct Arguments { width: u32, normalize: u32, epsilon: f32 }

@group(0) @binding(0) var<storage> arguments: Arguments;
@group(0) @binding(1) var<storage> x: array<mat4x4f>;
@group(0) @binding(2) var<storage> gain_bias: array<mat4x4f>;

const THREADS = 192u;

// Each thread's mean, and its sum of squares around that mean.
var<workgroup> moments: array<vec2f, THREADS>;

fn filled(value: f32) -> mat4x4f {
    return mat4x4f(vec4f(value), vec4f(value), vec4f(value), vec4f(value));
}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
    return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn total(values: mat4x4f) -> f32 {
    return dot(values[0] + values[1] + values[2] + values[3], vec4f(1));
}

// This thread's values, through the layer norm if there is one. Threads past the row's end repeat its last values.
fn read_row(row: u32, thread: u32) -> mat4x4f {
    let pieces = arguments.width / 16u;
    let piece = min(thread, pieces - 1u);
    let values = x[row * pieces + piece];
    if arguments.normalize == 0u {
        return values;
    }
    let own_mean = total(values) / 16.0;
    let centred = values - filled(own_mean);
    moments[thread] = vec2f(own_mean, total(times(centred, centred)));
    workgroupBarrier();
    if thread >= pieces {
        return values;
    }

    // Sums are taken around a value near the mean, so that no large squares cancel.
    let pivot = moments[0].x;
    var sums = vec2f(0);
    for (var other = 0u; other < pieces; other++) {
        let offset = moments[other].x - pivot;
        sums += vec2f(offset, offset * offset + moments[other].y / 16.0);
    }
    sums /= f32(pieces);
    let scale = inverseSqrt(max(sums.y - sums.x * sums.x, 0.0) + arguments.epsilon);
    return times((values - filled(pivot + sums.x)) * scale, gain_bias[piece]) + gain_bias[pieces + piece];
}
