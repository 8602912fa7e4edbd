//! Finds the arrays of a C or C++ file that start with no values, and fills them as a variable says. No compiler
//! follows the elements of an array, so this is how one that is read too soon is found.

use tree_sitter::Node;

use super::language::Language;
use crate::grade::syntax::{Edit, line_of};

/// Holds the number of the array that is filled with uneven values, or `0` for all. The others hold zeros.
pub const VARIABLE: &str = "ANSWERKEY_UNSET";

/// It includes nothing, since a student's names may be the library's too.
pub const HEADER: &str = r#"extern char *answerkey_variable(const char *) __asm__("getenv");
static void answerkey_fill(void *array, unsigned long size, int number) {
    const char *digit = answerkey_variable("ANSWERKEY_UNSET");
    int wanted = digit ? 0 : -1;
    while (digit && *digit) wanted = 10 * wanted + *digit++ - '0';
    for (unsigned long at = 0; at < size; at++) ((char *)array)[at] = wanted == 0 || wanted == number ? 'a' + at % 23 : 0;
}
"#;

pub struct Array {
    pub name: String,
    pub path: String,
    pub line: usize,
}

/// The name of the array that `declarator` declares, if it is one.
fn array_name(declarator: Node<'_>) -> Option<Node<'_>> {
    let mut node = declarator;
    while node.kind() == "array_declarator" {
        node = node.child_by_field_name("declarator")?;
    }
    (node != declarator && node.kind() == "identifier").then_some(node)
}

fn is_plain_local(node: &Node<'_>) -> bool {
    node.kind() == "declaration"
        && node.parent().is_some_and(|parent| parent.kind() == "compound_statement")
        && node.child(0).is_some_and(|first| ["primitive_type", "sized_type_specifier"].contains(&first.kind()))
}

/// Fills each such array in `text` on the line that declares it. They are added to `arrays`, and numbered from 1.
pub fn filling_edits(path: &str, text: &str, language: &Language, arrays: &mut Vec<Array>) -> Vec<Edit> {
    let Some(syntax) = language.parse(text) else { return Vec::new() };
    let mut edits = Vec::new();
    for declaration in syntax.nodes().into_iter().filter(is_plain_local) {
        for node in declaration.children_by_field_name("declarator", &mut declaration.walk()).filter_map(array_name) {
            let name = syntax.text_of(node);
            arrays.push(Array { name: name.to_owned(), path: path.to_owned(), line: line_of(node) });
            let fill = format!(" answerkey_fill({name}, sizeof {name}, {});", arrays.len());
            edits.push(Edit::insert(path, declaration.end_byte(), fill));
        }
    }
    edits
}
