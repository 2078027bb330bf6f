// A workgroup answers four queries of one head. The four sit side by side in every `vec4f` of scores.

struct Arguments { length: u32, queries: u32, width: u32, head_width: u32 }

@group(0) @binding(0) var<storage> arguments: Arguments;
@group(0) @binding(1) var<storage> qkv: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec4f>;

const THREADS = 64u;

var<workgroup> queries: array<mat4x4f, 16>;
var<workgroup> scores: array<vec4f, 256>;
var<workgroup> highest: array<vec4f, THREADS>;
var<workgroup> totals: array<vec4f, THREADS>;
var<workgroup> partial: array<mat4x4f, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let length = arguments.length;
    let quads = arguments.width / 4u;
    let head_quads = arguments.head_width / 4u;
    let stride = 3u * quads;
    let start = group.z * length * stride + group.y * head_quads;
    let first_query = group.x * 4u;

    if thread < head_quads {
        let tokens = min(vec4u(length - arguments.queries + first_query) + vec4u(0, 1, 2, 3), vec4u(length - 1u));
        let at = start + thread + tokens * stride;
        let temperature = inverseSqrt(f32(arguments.head_width));
        queries[thread] = mat4x4f(qkv[at.x], qkv[at.y], qkv[at.z], qkv[at.w]) * temperature;
    }
    workgroupBarrier();

    var top = vec4f(-1e30);
    for (var token = thread; token < length; token += THREADS) {
        let key = start + token * stride + quads;
        var score = vec4f(0);
        for (var quad = 0u; quad < head_quads; quad += 4u) {
            score += qkv[key + quad] * queries[quad] + qkv[key + quad + 1u] * queries[quad + 1u]
                + qkv[key + quad + 2u] * queries[quad + 2u] + qkv[key + quad + 3u] * queries[quad + 3u];
        }
        scores[token] = score;
        top = max(top, score);
    }
    highest[thread] = top;
    workgroupBarrier();

    for (var other = 0u; other < THREADS; other++) {
        top = max(top, highest[other]);
    }
    for (var token = thread; token < length; token += THREADS) {
        scores[token] = exp(scores[token] - top);
    }
    workgroupBarrier();

    // Each thread weighs four channels of the values, over its share of the tokens.
    let quad = thread % head_quads;
    let share = thread / head_quads;
    var weighed = mat4x4f();
    var total = vec4f(0);
    for (var token = share; token < length; token += THREADS / head_quads) {
        let value = qkv[start + token * stride + 2u * quads + quad];
        let weights = scores[token];
        weighed += mat4x4f(value * weights.x, value * weights.y, value * weights.z, value * weights.w);
        total += weights;
    }
    partial[thread] = weighed;
    totals[thread] = total;
    workgroupBarrier();

    let query = first_query + share;
    if share < 4u && query < arguments.queries {
        var sum = vec4f(0);
        var divisor = 0.0;
        for (var other = quad; other < THREADS; other += head_quads) {
            sum += partial[other][share];
            divisor += totals[other][share];
        }
        y[(group.z * arguments.queries + query) * quads + group.y * head_quads + quad] = sum / divisor;
    }
}
