// The product's arithmetic for a GPU that is quicker with floats, as Apple's are said to be. `dots_packed.wgsl`
// explains the names.

alias Sums = vec4f;
alias Columns = mat4x4f;
const SUM_UNIT = 127.0 * 127.0;

fn columns_of(words: vec4u) -> Columns {
    return mat4x4f(unpack4x8snorm(words.x), unpack4x8snorm(words.y), unpack4x8snorm(words.z), unpack4x8snorm(words.w));
}

fn dots(activations: u32, columns: Columns) -> Sums {
    return unpack4x8snorm(activations) * columns;
}
