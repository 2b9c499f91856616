//! Tells Zed how to start `irnav lsp`. Zed itself applies the user's `lsp.irnav.binary` setting.

use zed_extension_api::{self as zed, Command, LanguageServerId, Result, Worktree};

struct Irnav;

impl zed::Extension for Irnav {
    fn new() -> Self {
        Self
    }

    fn language_server_command(
        &mut self,
        _id: &LanguageServerId,
        worktree: &Worktree,
    ) -> Result<Command> {
        // `irnav setup zed` leaves a link to the program in the extension's working folder.
        let linked = || {
            std::fs::symlink_metadata("irnav")
                .ok()
                .map(|_| "irnav".into())
        };
        let command = worktree.which("irnav").or_else(linked).ok_or(concat!(
            "irnav is not on PATH. Install it, or add to Zed's settings: ",
            r#""lsp": {"irnav": {"binary": {"path": "/path/to/irnav", "arguments": ["lsp"]}}}"#
        ))?;
        Ok(Command {
            command,
            args: vec!["lsp".into()],
            env: worktree.shell_env(),
        })
    }
}

zed::register_extension!(Irnav);
