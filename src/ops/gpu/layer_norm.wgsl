@group(0) @binding(3) var<storage, read_write> y: array<mat4x4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let pieces = arguments.width / 16u;
    let standardizing = standardizing_of(group.x, thread);
    for (var piece = thread; piece < pieces; piece += THREADS) {
        y[group.x * pieces + piece] = read_piece(group.x, piece, standardizing);
    }
}
