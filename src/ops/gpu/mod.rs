//! The WebGPU kernels, behind burn's Cube backend.
//!
//! Sizes are arguments and not constants, so each shader is compiled once, whatever the model. All stay within
//! WebGPU's default limits.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use burn::backend::TensorMetadata;
use burn::tensor::{DType, Shape};
use burn_cubecl::CubeBackend;
use burn_cubecl::cubecl::prelude::{CubeCount, CubeDim, KernelId};
use burn_cubecl::cubecl::server::{Handle, KernelArguments};
use burn_cubecl::template::{KernelSource, SourceKernel, SourceTemplate};
use burn_cubecl::tensor::CubeTensor;

use super::Attention;
use super::matrix::ZERO;
use super::rotation::SIGN_BITS;
use super::tuned::{Kernels, Steps};

/// The widest row that one workgroup of `row.wgsl` holds.
const MAX_WIDTH: usize = 3072;
/// Rows and columns of the output that one workgroup of `product.wgsl` fills.
const PRODUCT_TILE: (usize, usize) = (32, 32);
/// Queries that one workgroup of `attention.wgsl` answers.
const QUERY_BAND: usize = 16;

/// The arithmetic of the product. Which is quicker depends on the GPU, so a host times both.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Product {
    /// Dot products of four bytes at once.
    Packed,
    /// Bytes are unpacked to floats.
    Float,
}

thread_local! {
    static PRODUCT: Cell<Product> = const { Cell::new(Product::Packed) };
}

/// Sets the form that all later products take.
pub fn use_product(product: Product) {
    PRODUCT.set(product);
}

impl Kernels for CubeBackend {
    fn quantized_linear(
        x: CubeTensor,
        levels: CubeTensor,
        scale_bias: CubeTensor,
        gain_bias: CubeTensor,
        residual: CubeTensor,
        steps: Steps,
    ) -> CubeTensor {
        let ([rows, inputs], [_, outputs]) = (x.shape().dims(), scale_bias.shape().dims());
        assert_eq!(levels.shape()[0] * 4, inputs * outputs, "the weights do not fit the input");
        // Each rounded row ends in four more words, for its scale and its sum.
        let rounded = Shader::Quantize.run_on_rows(&x, &gain_bias, steps.norm_epsilon, inputs / 4 + 4);
        let residual_group = if steps.residual { residual.shape()[0] / rows } else { 0 };
        Shader::Product(PRODUCT.get()).run(
            &[rows, inputs, outputs, steps.gelu.into(), residual_group],
            &[&rounded, &levels, &scale_bias, &residual],
            [rows, outputs],
            // Rows vary fastest, so that the workgroups in flight share their weights in the cache.
            [rows.div_ceil(PRODUCT_TILE.0), outputs / PRODUCT_TILE.1, 1],
        )
    }

    fn packed_attention(qkv: CubeTensor, shape: Attention) -> CubeTensor {
        let [rows, triple] = qkv.shape().dims();
        let (batch, width, queries) = (rows / shape.length, triple / 3, shape.queries());
        Shader::Attention.run(
            &[shape.length, queries, width, width / shape.heads],
            &[&qkv],
            [batch * queries, width],
            [queries.div_ceil(QUERY_BAND), shape.heads, batch],
        )
    }

    fn row_norm(x: CubeTensor, gain_bias: CubeTensor, epsilon: f32) -> CubeTensor {
        Shader::LayerNorm.run_on_rows(&x, &gain_bias, Some(epsilon), x.shape()[1])
    }
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
enum Shader {
    LayerNorm,
    Quantize,
    Product(Product),
    Attention,
}

impl Shader {
    /// Binds `arguments`, then `inputs`, then a new output, and dispatches.
    fn run(self, arguments: &[usize], inputs: &[&CubeTensor], shape: [usize; 2], groups: [usize; 3]) -> CubeTensor {
        thread_local! {
            /// A model has few distinct shapes, and uploading one costs about as much as a dispatch.
            static UPLOADED: RefCell<HashMap<Vec<u32>, Handle>> = RefCell::default();
        }
        assert!(inputs.iter().all(|input| input.is_contiguous()), "the kernels read whole rows");
        let (client, device) = (&inputs[0].client, &inputs[0].device);
        let arguments = UPLOADED.with_borrow_mut(|uploaded| {
            let entry = uploaded.entry(arguments.iter().map(|&argument| argument as u32).collect());
            entry.or_insert_with_key(|words| client.create_from_slice(bytemuck::cast_slice(words))).clone()
        });
        let output = client.empty(shape[0] * shape[1] * size_of::<f32>());
        let handles = [&arguments].into_iter().chain(inputs.iter().map(|input| &input.handle)).chain([&output]);
        let [x, y, z] = groups.map(|count| count as u32);
        client.launch(
            // The workgroup size that counts is the one in the shader.
            Box::new(SourceKernel::new(self, CubeDim::new_single())),
            CubeCount::Static(x, y, z),
            KernelArguments::new().with_buffers(handles.map(|handle| handle.clone().binding()).collect()),
        );
        CubeTensor::new_contiguous(client.clone(), device.clone(), Shape::new(shape), output, DType::F32)
    }

    /// Runs a shader that starts with `row.wgsl`, and writes `words` for each row.
    fn run_on_rows(self, x: &CubeTensor, gain_bias: &CubeTensor, epsilon: Option<f32>, words: usize) -> CubeTensor {
        let [rows, width] = x.shape().dims();
        assert!(width <= MAX_WIDTH, "rows of {width} are too wide");
        let arguments = [width, epsilon.is_some().into(), epsilon.unwrap_or(0.0).to_bits() as usize];
        self.run(&arguments, &[x, gain_bias], [rows, words], [rows, 1, 1])
    }
}

impl KernelSource for Shader {
    fn source(&self) -> SourceTemplate {
        let signs: [u32; 4] = bytemuck::cast(SIGN_BITS.to_le_bytes());
        SourceTemplate::new(match self {
            Self::LayerNorm => concat!(include_str!("row.wgsl"), include_str!("layer_norm.wgsl")),
            Self::Quantize => concat!(include_str!("row.wgsl"), include_str!("quantize.wgsl")),
            Self::Product(Product::Packed) => concat!(include_str!("dots_packed.wgsl"), include_str!("product.wgsl")),
            Self::Product(Product::Float) => concat!(include_str!("dots_float.wgsl"), include_str!("product.wgsl")),
            Self::Attention => include_str!("attention.wgsl"),
        })
        .register("sign_bits", signs.map(|word| format!("{word}u")).join(", "))
        .register("zero_level", ZERO.to_string())
    }

    fn id(&self) -> KernelId {
        KernelId::new::<Self>().info(*self)
    }

    fn lang(&self) -> &'static str {
        "wgsl"
    }
}
