// Rounded rows times quantized weights, with the bias, GELU and residual.
//
// A workgroup fills 8 rows of 64 columns. One photo has too few outputs to occupy a GPU, so the depth is shared out
// too: each thread sums 8 rows of 4 columns over an eighth of it.

struct Arguments { rows: u32, inputs: u32, outputs: u32, gelu: u32, residual_group: u32 }

@group(0) @binding(0) var<storage> arguments: Arguments;
@group(0) @binding(1) var<storage> rounded: array<vec4u>;
@group(0) @binding(2) var<storage> weights: array<vec4u>;
@group(0) @binding(3) var<storage> scale_bias: array<vec4f>;
@group(0) @binding(4) var<storage> residual: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> y: array<vec4f>;

const ROWS = 8u;
const SHARES = 8u;

var<workgroup> partial: array<array<array<vec4i, 16>, SHARES>, ROWS>;

// Four activations times four columns' weights.
fn dots(activations: u32, columns: vec4u) -> vec4i {
    return vec4i(
        dot4I8Packed(activations, columns.x),
        dot4I8Packed(activations, columns.y),
        dot4I8Packed(activations, columns.z),
        dot4I8Packed(activations, columns.w),
    );
}

@compute @workgroup_size(16, SHARES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let pieces = arguments.inputs / 16u;
    let last_row = arguments.rows - 1u;
    let first_row = group.x * ROWS;
    let quad = group.y * 16u + thread.x;
    let first_weight = quad / 4u * arguments.inputs + quad % 4u;

    var sums: array<vec4i, ROWS>;
    for (var piece = thread.y; piece < pieces; piece += SHARES) {
        let at = first_weight + piece * 16u;
        let w = array(weights[at], weights[at + 4u], weights[at + 8u], weights[at + 12u]);
        for (var row = 0u; row < ROWS; row++) {
            let x = rounded[min(first_row + row, last_row) * (pieces + 1u) + piece];
            sums[row] = sums[row] + dots(x.x, w[0]) + dots(x.y, w[1]) + dots(x.z, w[2]) + dots(x.w, w[3]);
        }
    }
    for (var row = 0u; row < ROWS; row++) {
        partial[row][thread.y][thread.x] = sums[row];
    }
    workgroupBarrier();

    let row = first_row + thread.y;
    if row > last_row {
        return;
    }
    let scale_sum = rounded[row * (pieces + 1u) + pieces];
    var sum = vec4i(-{{ zero_level }} * bitcast<i32>(scale_sum.y));
    for (var share = 0u; share < SHARES; share++) {
        sum += partial[thread.y][share][thread.x];
    }
    let quads = arguments.outputs / 4u;
    var value = vec4f(sum) * bitcast<f32>(scale_sum.x) * scale_bias[quad] + scale_bias[quads + quad];
    if arguments.gelu != 0u {
        value /= 1.0 + exp(min(-1.5957691 * (value + 0.044715 * value * value * value), vec4f(80)));
    }
    if arguments.residual_group != 0u {
        value += residual[((row + 1u) * arguments.residual_group - 1u) * quads + quad];
    }
    y[row * quads + quad] = value;
}
