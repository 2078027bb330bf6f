// A workgroup answers 16 queries of one head, in bands of four that sit side by side in every `vec4f` of scores. Each
// band has 16 threads, its lanes. Tokens are taken 64 at a time, with a running softmax.

struct Arguments { length: u32, queries: u32, width: u32, head_width: u32 }

@group(0) @binding(0) var<storage> arguments: Arguments;
@group(0) @binding(1) var<storage> qkv: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec4f>;

const LANES = 16u;
const BANDS = 4u;
const CHUNK = 4u * LANES;
const NOTHING = -1e30;

var<workgroup> queries: array<array<mat4x4f, LANES>, BANDS>;
var<workgroup> highest: array<array<vec4f, LANES>, BANDS>;
var<workgroup> weights: array<array<mat4x4f, LANES>, BANDS>;

@compute @workgroup_size(LANES, BANDS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let lane = thread.x;
    let band = thread.y;
    let last_token = arguments.length - 1u;
    let quads = arguments.width / 4u;
    let head_quads = arguments.head_width / 4u;
    let stride = 3u * quads;
    let start = group.z * arguments.length * stride + group.y * head_quads;
    let own_queries = (group.x * BANDS + band) * 4u + vec4u(0, 1, 2, 3);
    // The four channels of the head that this lane reads of the queries and the values.
    let quad = lane % head_quads;

    let at = start + quad + min(arguments.length - arguments.queries + own_queries, vec4u(last_token)) * stride;
    let temperature = inverseSqrt(f32(arguments.head_width));
    queries[band][lane] = mat4x4f(qkv[at.x], qkv[at.y], qkv[at.z], qkv[at.w]) * temperature;
    workgroupBarrier();

    var top = vec4f(NOTHING);
    var total = vec4f(0);
    var weighed = mat4x4f();
    for (var first = 0u; first <= last_token; first += CHUNK) {
        // Each lane scores four tokens. Those past the end repeat the last, and are never weighed.
        let keys = start + quads + min(first + 4u * lane + vec4u(0, 1, 2, 3), vec4u(last_token)) * stride;
        var scores = mat4x4f();
        for (var channel = 0u; channel < head_quads; channel++) {
            let query = queries[band][channel];
            let key = keys + channel;
            scores += mat4x4f(qkv[key.x] * query, qkv[key.y] * query, qkv[key.z] * query, qkv[key.w] * query);
        }
        highest[band][lane] = max(max(scores[0], scores[1]), max(scores[2], scores[3]));
        workgroupBarrier();

        let earlier_top = top;
        for (var other = 0u; other < LANES; other++) {
            top = max(top, highest[band][other]);
        }
        for (var token = 0u; token < 4u; token++) {
            weights[band][lane][token] = exp(scores[token] - top) * f32(first + 4u * lane + token <= last_token);
        }
        workgroupBarrier();

        let fading = exp(max(earlier_top - top, vec4f(-80)));
        total *= fading;
        weighed = mat4x4f(weighed[0] * fading.x, weighed[1] * fading.y, weighed[2] * fading.z, weighed[3] * fading.w);
        let values = start + 2u * quads + quad + first * stride;
        let count = min(CHUNK, arguments.length - first);
        for (var token = 0u; token < count; token += 4u) {
            let rows = values + min(token + vec4u(0, 1, 2, 3), vec4u(count - 1u)) * stride;
            let shares = transpose(weights[band][token / 4u]);
            weighed += mat4x4f(qkv[rows.x], qkv[rows.y], qkv[rows.z], qkv[rows.w]) * shares;
            total += vec4f(1) * shares;
        }
    }

    for (var own = 0u; own < 4u; own++) {
        if lane < head_quads && own_queries[own] < arguments.queries {
            let row = group.z * arguments.queries + own_queries[own];
            y[row * quads + group.y * head_quads + quad] = weighed[own] / total[own];
        }
    }
}
