//! All of the `unsafe` code: loading libraries, entering compiled code, and freeing it.

#![allow(unsafe_code)]

use std::ffi::{OsStr, c_int, c_void};

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

unsafe extern "C" {
    fn fflush(stream: *mut c_void) -> c_int;
}

/// Writes out what C's streams have buffered.
pub(crate) fn flush_streams() {
    // SAFETY: a null stream stands for all of them.
    unsafe { fflush(std::ptr::null_mut()) };
}

/// A shared library. It stays loaded, since a program may have left it threads or handlers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Library(&'static libloading::Library);

impl Library {
    pub(crate) fn load(path: &OsStr) -> Result<Self, libloading::Error> {
        // SAFETY: loading runs the library's initializers. Whoever names a library trusts it, as when linking it.
        unsafe { libloading::Library::new(path) }.map(Self::keep)
    }

    /// What the process has loaded already.
    #[cfg(unix)]
    pub(crate) fn process() -> Self {
        Self::keep(libloading::os::unix::Library::this().into())
    }

    fn keep(library: libloading::Library) -> Self {
        Self(Box::leak(Box::new(library)))
    }

    pub(crate) fn address(self, name: &str) -> Option<usize> {
        // SAFETY: the symbol is read as an address, which any symbol is, and is not used here.
        unsafe { self.0.get::<*const u8>(name.as_bytes()) }.ok().map(|symbol| symbol.expose_provenance())
    }
}

/// Machine code in memory. It is freed when this is dropped.
pub(crate) struct Code(Option<JITModule>);

impl Code {
    pub(crate) fn new(module: JITModule) -> Self {
        Self(Some(module))
    }

    pub(crate) fn module(&mut self) -> &mut JITModule {
        self.0.as_mut().expect("only `drop` takes the module")
    }

    /// Runs a finalized trampoline, or a function with no parameters.
    pub(crate) fn run(&mut self, function: FuncId, cells: &mut [u128]) {
        let address = self.module().get_finalized_function(function);
        // SAFETY: the code was compiled with C's convention, takes this one argument or none, and lives as long as
        // `self`. Our one caller gives a trampoline a cell for each piece. The program itself is trusted, as the
        // documentation of `Program` says.
        unsafe { std::mem::transmute::<*const u8, extern "C" fn(*mut u128)>(address)(cells.as_mut_ptr()) };
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: `run` borrows `self`, so none of the code is running, and we hand out no address of it.
            unsafe { module.free_memory() };
        }
    }
}
