//! The three operations as a burn backend extension, which the tensors' device routes to `cpu` or `gpu`.

use burn::backend::tensor::{FloatTensor, IntTensor};
use burn::backend::{Backend, Dispatch, backend_extension};
use burn::module::Module;
use burn::tensor::{DType, Device, Int, Tensor, TensorData};

use super::{Attention, Fused, LayerNorm, Matrix, Ops, QuantizedMatrix, cpu, tensor, values};

/// The shipped form: weights stay quantized, and products run in 8-bit integers.
#[derive(Module, Debug)]
pub struct Tuned;

#[derive(Module, Debug)]
pub struct TunedLinear {
    /// Laid out as in [`QuantizedMatrix`].
    #[module(skip)]
    levels: Tensor<1, Int>,
    /// `[2, outputs]`: each output's scale above its bias.
    scale_bias: Tensor<2>,
}

/// [`Fused`] without its tensors. An extension takes no optional tensors, so this also says which ones to ignore.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub norm_epsilon: Option<f32>,
    pub gelu: bool,
    pub residual: bool,
}

#[backend_extension(Flex, Cube: cfg(feature = "webgpu"))]
pub trait Kernels: Backend {
    fn quantized_linear(
        x: FloatTensor<Self>,
        levels: IntTensor<Self>,
        scale_bias: FloatTensor<Self>,
        gain_bias: FloatTensor<Self>,
        residual: FloatTensor<Self>,
        steps: Steps,
    ) -> FloatTensor<Self>;

    fn packed_attention(qkv: FloatTensor<Self>, shape: Attention) -> FloatTensor<Self>;

    fn row_norm(x: FloatTensor<Self>, gain_bias: FloatTensor<Self>, epsilon: f32) -> FloatTensor<Self>;
}

impl Ops for Tuned {
    type Linear = TunedLinear;

    fn load_linear(weights: Matrix, bias: Vec<f32>, device: &Device) -> TunedLinear {
        let (levels, mut scale_bias) = match weights {
            Matrix::Quantized(matrix) => matrix.into_parts(),
            Matrix::Float { values, width } => {
                QuantizedMatrix::new(&values, width, QuantizedMatrix::FINEST).into_parts()
            }
        };
        let (words, outputs) = (levels.len(), bias.len());
        assert_eq!(outputs, scale_bias.len(), "a linear layer has a bias for each output");
        scale_bias.extend(bias);
        TunedLinear {
            levels: Tensor::from_data(TensorData::new(levels, [words]), (device, DType::I32)),
            scale_bias: tensor(scale_bias, outputs, device),
        }
    }

    fn linear(layer: &TunedLinear, x: Tensor<2>, fused: Fused<'_>) -> Tensor<2> {
        let Fused { norm, gelu, residual } = fused;
        let steps = Steps { norm_epsilon: norm.map(|norm| norm.epsilon), gelu, residual: residual.is_some() };
        let ignored = || layer.scale_bias.clone();
        Tensor::from_dispatch(Dispatch::quantized_linear(
            x.into_dispatch(),
            layer.levels.clone().into_dispatch(),
            layer.scale_bias.clone().into_dispatch(),
            norm.map_or_else(ignored, |norm| norm.gain_bias.clone()).into_dispatch(),
            residual.unwrap_or_else(ignored).into_dispatch(),
            steps,
        ))
    }

    fn attention(qkv: Tensor<2>, shape: Attention) -> Tensor<2> {
        let [rows, triple] = qkv.dims();
        assert!(rows.is_multiple_of(shape.length) && shape.length <= 256, "{rows} rows do not fit {shape:?}");
        assert!([16, 32, 64].map(|head| 3 * head * shape.heads).contains(&triple), "{triple} does not fit {shape:?}");
        Tensor::from_dispatch(Dispatch::packed_attention(qkv.into_dispatch(), shape))
    }

    /// A GPU waits for read-backs more than for rows, so it keeps them all.
    fn attention_received(qkv: Tensor<2>, shape: Attention) -> Option<Vec<f32>> {
        let width = qkv.dims()[1] / 3;
        (qkv.device() == Device::flex()).then(|| cpu::received(&values(qkv), width, shape))
    }

    fn layer_norm(norm: &LayerNorm, x: Tensor<2>) -> Tensor<2> {
        let gain_bias = norm.gain_bias.clone().into_dispatch();
        Tensor::from_dispatch(Dispatch::row_norm(x.into_dispatch(), gain_bias, norm.epsilon))
    }
}
