@group(0) @binding(3) var<storage, read_write> y: array<mat4x4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let pieces = arguments.width / 16u;
    let values = read_row(group.x, thread);
    if thread < pieces {
        y[group.x * pieces + thread] = values;
    }
}
