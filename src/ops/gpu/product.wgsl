// Rounded rows times quantized weights, with the bias, GELU and residual. It follows one of the `dots` files.
//
// A thread sums ROWS rows of four columns. A workgroup has QUADS of them across, and BANDS down.

struct Arguments { rows: u32, inputs: u32, outputs: u32, gelu: u32, residual_group: u32 }

@group(0) @binding(0) var<storage> arguments: Arguments;
@group(0) @binding(1) var<storage> rounded: array<vec4u>;
@group(0) @binding(2) var<storage> weights: array<vec4u>;
@group(0) @binding(3) var<storage> scale_bias: array<vec4f>;
@group(0) @binding(4) var<storage> residual: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> y: array<vec4f>;

const ROWS = 4u;
const QUADS = 8u;
const BANDS = 8u;

@compute @workgroup_size(QUADS, BANDS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let pieces = arguments.inputs / 16u;
    let last_row = arguments.rows - 1u;
    let first_row = (group.x * BANDS + thread.y) * ROWS;
    let quad = group.y * QUADS + thread.x;
    let first_weight = quad / 4u * arguments.inputs + quad % 4u;

    var sums: array<Sums, ROWS>;
    if first_row <= last_row {
        for (var piece = 0u; piece < pieces; piece++) {
            let at = first_weight + piece * 16u;
            let w = array(
                columns_of(weights[at]),
                columns_of(weights[at + 4u]),
                columns_of(weights[at + 8u]),
                columns_of(weights[at + 12u]),
            );
            for (var row = 0u; row < ROWS; row++) {
                let x = rounded[min(first_row + row, last_row) * (pieces + 1u) + piece];
                sums[row] = sums[row] + dots(x.x, w[0]) + dots(x.y, w[1]) + dots(x.z, w[2]) + dots(x.w, w[3]);
            }
        }
    }
    for (var row = 0u; row < ROWS; row++) {
        if first_row + row <= last_row {
            finish(first_row + row, quad, vec4f(sums[row]) * SUM_UNIT);
        }
    }
}

// Writes four outputs of a row, from their sums of levels.
fn finish(row: u32, quad: u32, sums: vec4f) {
    let pieces = arguments.inputs / 16u;
    let quads = arguments.outputs / 4u;
    let scale_sum = rounded[row * (pieces + 1u) + pieces];
    let centred = sums - f32({{ zero_level }} * bitcast<i32>(scale_sum.y));
    var value = centred * bitcast<f32>(scale_sum.x) * scale_bias[quad] + scale_bias[quads + quad];
    if arguments.gelu != 0u {
        value /= 1.0 + exp(min(-1.5957691 * (value + 0.044715 * value * value * value), vec4f(80)));
    }
    if arguments.residual_group != 0u {
        value += residual[((row + 1u) * arguments.residual_group - 1u) * quads + quad];
    }
    y[row * quads + quad] = value;
}
