// Rotates a row and rounds it to 8 bits, as the CPU's `quantize` does. Its scale and its sum follow the levels.

@group(0) @binding(3) var<storage, read_write> rounded: array<vec4u>;

const SIGN_BITS = vec4u({{ sign_bits }});
const HADAMARD = mat4x4f(1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1);
// Enough for the widest row.
const TURNS = 3u;

var<workgroup> transformed: array<array<vec4f, THREADS>, 4>;
// The bits of a positive float sort as the float does.
var<workgroup> largest_bits: atomic<u32>;
var<workgroup> level_sum: atomic<i32>;

fn signs(bits: u32) -> vec4f {
    return select(vec4f(1), vec4f(-1), (vec4u(bits) & vec4u(1, 2, 4, 8)) != vec4u(0));
}

// The 128-point transform is a 16-point one in each thread, then an 8-point one between threads.
fn rotated(piece: mat4x4f, thread: u32) -> mat4x4f {
    let place = thread % 8u;
    let bits = SIGN_BITS[place / 2u] >> (place % 2u * 16u);
    let flips = mat4x4f(signs(bits), signs(bits >> 4u), signs(bits >> 8u), signs(bits >> 12u));
    let own = HADAMARD * times(piece, flips) * HADAMARD;
    for (var quad = 0u; quad < 4u; quad++) {
        transformed[quad][thread] = own[quad];
    }
    workgroupBarrier();

    var values = filled(0.0);
    for (var other = 0u; other < 8u; other++) {
        let sign = 1.0 - 2.0 * f32(countOneBits(place & other) & 1u);
        let at = thread - place + other;
        values += mat4x4f(transformed[0][at], transformed[1][at], transformed[2][at], transformed[3][at]) * sign;
    }
    workgroupBarrier();
    return values;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let pieces = arguments.width / 16u;
    let standardizing = standardizing_of(group.x, thread);
    var values: array<mat4x4f, TURNS>;
    var sizes = vec4f(0);
    for (var turn = 0u; turn < TURNS; turn++) {
        if turn * THREADS < pieces {
            // Threads past the row's end repeat its first runs.
            let own = rotated(read_piece(group.x, (turn * THREADS + thread) % pieces, standardizing), thread);
            sizes = max(sizes, max(max(abs(own[0]), abs(own[1])), max(abs(own[2]), abs(own[3]))));
            values[turn] = own;
        }
    }
    atomicMax(&largest_bits, bitcast<u32>(max(max(sizes.x, sizes.y), max(sizes.z, sizes.w))));
    workgroupBarrier();

    let step = max(bitcast<f32>(atomicLoad(&largest_bits)), 1e-20) / 127.0;
    let start = group.x * (pieces + 1u);
    var sums = vec4i(0);
    for (var turn = 0u; turn < TURNS; turn++) {
        let piece = turn * THREADS + thread;
        if piece < pieces {
            var words = vec4u(0);
            for (var quad = 0u; quad < 4u; quad++) {
                let levels = vec4i(round(values[turn][quad] / step));
                words[quad] = pack4xI8(levels);
                sums += levels;
            }
            rounded[start + piece] = words;
        }
    }
    atomicAdd(&level_sum, dot(sums, vec4i(1)));
    workgroupBarrier();

    if thread == 0u {
        let scale = step / sqrt(128.0);
        rounded[start + pieces] = vec4u(bitcast<u32>(scale), bitcast<u32>(atomicLoad(&level_sum)), 0u, 0u);
    }
}
