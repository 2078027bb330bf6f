// Rotates a row and rounds it to 8 bits, as the CPU's `quantize` does. Its scale and its sum follow the levels.

@group(0) @binding(3) var<storage, read_write> rounded: array<vec4u>;

const SIGN_BITS = vec4u({{ sign_bits }});
const HADAMARD = mat4x4f(1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1);

var<workgroup> transformed: array<array<vec4f, THREADS>, 4>;
// The bits of a positive float sort as the float does.
var<workgroup> largest_bits: atomic<u32>;
var<workgroup> level_sum: atomic<i32>;

fn signs(bits: u32) -> vec4f {
    return select(vec4f(1), vec4f(-1), (vec4u(bits) & vec4u(1, 2, 4, 8)) != vec4u(0));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let pieces = arguments.width / 16u;
    let in_row = thread < pieces;
    let place = thread % 8u;

    // The 128-point transform is a 16-point one in each thread, then an 8-point one between threads.
    let bits = SIGN_BITS[place / 2u] >> (place % 2u * 16u);
    let flips = mat4x4f(signs(bits), signs(bits >> 4u), signs(bits >> 8u), signs(bits >> 12u));
    let own = HADAMARD * times(read_row(group.x, thread), flips) * HADAMARD;
    for (var quad = 0u; quad < 4u; quad++) {
        transformed[quad][thread] = own[quad];
    }
    workgroupBarrier();

    var values = filled(0.0);
    if in_row {
        for (var other = 0u; other < 8u; other++) {
            let sign = 1.0 - 2.0 * f32(countOneBits(place & other) & 1u);
            let at = thread - place + other;
            values += mat4x4f(transformed[0][at], transformed[1][at], transformed[2][at], transformed[3][at]) * sign;
        }
        let sizes = max(max(abs(values[0]), abs(values[1])), max(abs(values[2]), abs(values[3])));
        atomicMax(&largest_bits, bitcast<u32>(max(max(sizes.x, sizes.y), max(sizes.z, sizes.w))));
    }
    workgroupBarrier();

    let step = max(bitcast<f32>(atomicLoad(&largest_bits)), 1e-20) / 127.0;
    let start = group.x * (pieces + 1u);
    if in_row {
        var words = vec4u(0);
        var sums = vec4i(0);
        for (var quad = 0u; quad < 4u; quad++) {
            let levels = vec4i(round(values[quad] / step));
            words[quad] = pack4xI8(levels);
            sums += levels;
        }
        rounded[start + thread] = words;
        atomicAdd(&level_sum, dot(sums, vec4i(1)));
    }
    workgroupBarrier();

    if thread == 0u {
        let scale = step / sqrt(128.0);
        rounded[start + pieces] = vec4u(bitcast<u32>(scale), bitcast<u32>(atomicLoad(&level_sum)), 0u, 0u);
    }
}
