//! The editor's questions about a position, in the protocol's terms.

use std::io;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, Hover, Location, LspRequestMethod,
    MarkupContent, MarkupKind, ParameterInformation, ParameterInformationLabel, SignatureHelp,
    SignatureInformation, TextDocumentPositionParams, Uri,
};
use tempfile::TempDir;
use url::Url;

use super::buffers::Buffers;
use crate::editor::{Document, Meaning, Place, Position, Role, Signature};
use crate::language::compile::Loader;

/// The start of the name of the folder that holds a copy of the standard library.
const STANDARD: &str = "cpsolve-standard-";

pub(super) struct Answerer<'a> {
    pub loader: &'a Loader,
    pub buffers: &'a Buffers,
    /// An editor can show only a real file.
    pub library: Option<TempDir>,
}

pub(super) fn is_standard(path: &Path) -> bool {
    let folder = path.ancestors().nth(2).and_then(Path::file_name);
    folder.is_some_and(|name| name.to_string_lossy().starts_with(STANDARD))
}

pub(super) fn range_of(place: &Place) -> lsp_types::Range {
    let position = |at: Position| lsp_types::Position::new(at.line, at.character);
    lsp_types::Range::new(position(place.range.start), position(place.range.end))
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn completion(Meaning { name, role, code, about }: Meaning) -> CompletionItem {
    let kind = match role {
        Role::Function | Role::Layer => CompletionItemKind::Function,
        Role::Variable => CompletionItemKind::Variable,
        Role::Keyword => CompletionItemKind::Keyword,
        Role::Enum => CompletionItemKind::EnumMember,
        Role::Constant => CompletionItemKind::Constant,
    };
    CompletionItem {
        label: name,
        kind: Some(kind),
        detail: Some(code),
        documentation: Some(markdown(about).into()),
        ..CompletionItem::default()
    }
}

fn hover((place, Meaning { code, about, .. }): (Place, Meaning)) -> Hover {
    let fence = "`".repeat(3 + code.matches('`').count());
    let code = if code.is_empty() { code } else { format!("{fence}cpsolve\n{code}\n{fence}\n\n") };
    Hover { contents: markdown(code + &about).into(), range: Some(range_of(&place)) }
}

fn signature_help(signatures: Vec<Signature>) -> Option<SignatureHelp> {
    let parameter = |[start, end]: [usize; 2]| ParameterInformation {
        label: ParameterInformationLabel::Tuple((start as u32, end as u32)),
        documentation: None,
    };
    let information = |signature: Signature| SignatureInformation {
        label: signature.label,
        documentation: Some(markdown(signature.about).into()),
        parameters: Some(signature.parameters.into_iter().map(parameter).collect()),
        active_parameter: None,
    };
    let first = signatures.first()?;
    let active = first.active.unwrap_or(first.parameters.len());
    Some(SignatureHelp {
        signatures: signatures.into_iter().map(information).collect(),
        active_signature: Some(0),
        active_parameter: Some(ActiveParameter::Int(active as u32)),
    })
}

/// What a request is about.
struct Question<'a> {
    uri: Uri,
    /// The path of the open text.
    path: PathBuf,
    document: Document<'a>,
    at: Position,
}

impl<'a> Answerer<'a> {
    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let refusal =
            |code: ErrorCode, cause: String| Response::new_err(id.clone(), code as i32, cause);
        let question = serde_json::from_value(params).ok().and_then(|it| self.question(it));
        use LspRequestMethod::*;
        match (LspRequestMethod::from(&*method), question) {
            (TextDocumentCompletion, Some(Question { document, at, .. })) => {
                let meanings = document.completions(at);
                Response::new_ok(id, Vec::from_iter(meanings.into_iter().map(completion)))
            }
            (TextDocumentSignatureHelp, Some(Question { document, at, .. })) => {
                Response::new_ok(id, signature_help(document.signatures(at)))
            }
            (TextDocumentHover, Some(Question { document, at, .. })) => {
                Response::new_ok(id, document.hover(at).map(hover))
            }
            (TextDocumentDefinition, Some(question)) => match self.definition(question) {
                Ok(location) => Response::new_ok(id, location),
                Err(cause) => refusal(ErrorCode::RequestFailed, cause.to_string()),
            },
            (
                TextDocumentCompletion
                | TextDocumentSignatureHelp
                | TextDocumentHover
                | TextDocumentDefinition,
                None,
            ) => refusal(
                ErrorCode::InvalidParams,
                "it needs a position in a text that is open".into(),
            ),
            _ => refusal(ErrorCode::MethodNotFound, format!("there is no `{method}`")),
        }
    }

    fn question(&self, params: TextDocumentPositionParams) -> Option<Question<'a>> {
        let uri = params.text_document.uri;
        let buffer = self.buffers.get(&uri)?;
        let document = Document::new(self.loader, &buffer.path, &buffer.text);
        let at = Position { line: params.position.line, character: params.position.character };
        Some(Question { uri, path: buffer.path, document, at })
    }

    fn definition(&mut self, question: Question<'_>) -> io::Result<Option<Location>> {
        let Some(place) = question.document.definition(question.at) else { return Ok(None) };
        let uri = match place.built_in {
            Some(text) => uri_of(&self.copy(&place.path, text)?)?,
            None if place.path == question.path => question.uri,
            None => uri_of(&place.path)?,
        };
        Ok(Some(Location { uri, range: range_of(&place) }))
    }

    fn copy(&mut self, name: &Path, text: &str) -> io::Result<PathBuf> {
        let folder = self.library.take().map_or_else(|| TempDir::with_prefix(STANDARD), Ok)?;
        let path = self.library.insert(folder).path().join(name);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(&path, text).map(|()| path)
    }
}

fn uri_of(path: &Path) -> io::Result<Uri> {
    let url = Url::from_file_path(path.canonicalize().or_else(|_| std::path::absolute(path))?);
    url.map(|url| Uri(url.into())).map_err(|()| io::ErrorKind::InvalidFilename.into())
}
