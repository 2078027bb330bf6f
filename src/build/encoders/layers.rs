//! What an encoder's linear layers have learned, or seen.

use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::Tensor;

/// Each parameter of each linear layer, in order, with the layer's name in the weights: its path in the module.
pub fn layer_tensors(encoder: &impl Module) -> Vec<(String, Tensor<2>)> {
    let mut gatherer = Gatherer::default();
    encoder.visit(&mut gatherer);
    gatherer.found
}

#[derive(Default)]
struct Gatherer {
    path: Vec<String>,
    found: Vec<(String, Tensor<2>)>,
}

impl ModuleVisitor for Gatherer {
    fn enter_module(&mut self, name: &str, _container: &str) {
        self.path.push(name.into());
    }

    fn exit_module(&mut self, _name: &str, _container: &str) {
        self.path.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        self.found.push((self.path[..self.path.len() - 1].join("."), param.val().flatten(1, D - 1)));
    }
}
