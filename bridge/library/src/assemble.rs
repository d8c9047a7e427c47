//! A Wasm module, from its functions and its data.

use crate::ffi::WasmFunction;
use wasm_encoder::*;

fn body_of(function: &WasmFunction) -> Function {
    let mut body = Function::new([(1, ValType::I64)]);
    for instruction in &function.code {
        let index = instruction.immediate as u32;
        match instruction.opcode {
            0x04 => body.instruction(&Instruction::If(BlockType::Empty)),
            0x10 => body.instruction(&Instruction::Call(index)),
            0x20 => body.instruction(&Instruction::LocalGet(index)),
            0x21 => body.instruction(&Instruction::LocalSet(index)),
            0x42 => body.instruction(&Instruction::I64Const(instruction.immediate)),
            bare => body.raw([bare]),
        };
    }
    body
}

pub fn assemble(functions: &[WasmFunction], data: &[u8]) -> Vec<u8> {
    let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
    let (mut own, mut code) = (FunctionSection::new(), CodeSection::new());
    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);
    for (index, function) in (0..).zip(functions) {
        let parameters = vec![ValType::I64; function.parameters];
        types.ty().function(parameters, [ValType::I64]);
        if function.code.is_empty() {
            let kind = EntityType::Function(index);
            imports.import(&function.module, &function.name, kind);
        } else {
            own.function(index);
            exports.export(&function.name, ExportKind::Func, index);
            code.function(&body_of(function));
        }
    }
    let memory = MemoryType {
        minimum: data.len() as u64 / 65_536 + 1,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let start = ConstExpr::i32_const(0);
    let mut module = Module::new();
    module.section(&types).section(&imports).section(&own);
    module.section(MemorySection::new().memory(memory));
    module.section(&exports).section(&code);
    module.section(DataSection::new().active(0, &start, data.iter().copied()));
    module.finish()
}
