//! How knowledge of the platform's dynamic parts plugs into the analysis.

use anyhow::Result;

use super::Analysis;
use crate::model::{ClassId, Constant, MethodId, ObjectId};

/// A reachable call of a platform method.
#[derive(Clone, Debug)]
pub struct Call {
    pub caller: MethodId,
    pub callee: MethodId,
    /// The receiver comes first. `None` where an argument is not constant.
    pub arguments: Vec<Option<Constant>>,
}

/// Hears of each discovery once, and may keep more in answer.
pub trait Feature {
    /// Whether [`Feature::on_call`] wants the calls of this platform method.
    fn watches(&self, _class: &str, _method: &str) -> bool {
        false
    }

    /// Gets the calls that any feature watches.
    fn on_call(&mut self, _analysis: &mut Analysis, _call: &Call) -> Result<()> {
        Ok(())
    }

    fn on_method(&mut self, _analysis: &mut Analysis, _method: MethodId) -> Result<()> {
        Ok(())
    }

    /// The class has got a Klass.
    fn on_class(&mut self, _analysis: &mut Analysis, _class: ClassId) -> Result<()> {
        Ok(())
    }

    /// The snapshot object has joined the image.
    fn on_object(&mut self, _analysis: &mut Analysis, _object: ObjectId) -> Result<()> {
        Ok(())
    }

    /// Nothing is left to do. The analysis ends when no feature adds anything here.
    fn on_quiet(&mut self, _analysis: &mut Analysis) -> Result<()> {
        Ok(())
    }

    /// Writes the feature's tables into the world, and keeps nothing more.
    fn finish(&mut self, _analysis: &mut Analysis) {}
}
