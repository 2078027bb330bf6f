// The product's arithmetic for a GPU that has an instruction for the dot product of four bytes.

alias Sums = vec4i;
// Four weights of each of four columns.
alias Columns = vec4u;
// What a sum has to be multiplied by to count in levels.
const SUM_UNIT = 1.0;

fn columns_of(words: vec4u) -> Columns {
    return words;
}

// Four activations times each column's weights.
fn dots(activations: u32, columns: Columns) -> Sums {
    return vec4i(
        dot4I8Packed(activations, columns.x),
        dot4I8Packed(activations, columns.y),
        dot4I8Packed(activations, columns.z),
        dot4I8Packed(activations, columns.w),
    );
}
