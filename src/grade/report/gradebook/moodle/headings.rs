//! What Moodle calls things, in the languages that it is most used in. A worksheet in another language is still
//! understood from the order of its columns.

use crate::grade::model::name_forms::key;

/// One thing's name in each language, with bars between them.
#[derive(Clone, Copy)]
pub struct Translations(&'static str);

impl Translations {
    pub fn matches(self, text: &str) -> bool {
        let text = key(text);
        self.0.split('|').any(|name| key(name) == text)
    }
}

pub const IDENTIFIER: Translations = Translations("Identifier|Identifiant|Identificador|Identificativo");
pub const FULL_NAME: Translations = Translations(
    "Full name|Vollständiger Name|Nom complet|Nombre completo|Nome completo|Volledige naam|Полное имя|Tam adı",
);
pub const FIRST_NAME: Translations = Translations("First name|Vorname|Prénom|Nombre|Nome|Voornaam|Imię|Förnamn|Имя|名");
pub const LAST_NAME: Translations = Translations(
    "Last name|Surname|Nachname|Nom|Nom de famille|Apellido|Apellido(s)|Sobrenome|Apelido|Cognome|Achternaam|Nazwisko|Efternamn|Фамилия|姓",
);
pub const LOGIN: Translations = Translations(
    "Email address|Username|ID number|Anmeldename|ID-Nummer|Matrikelnummer|Nom d'utilisateur|Numéro d'identification|Nombre de usuario|Número de ID|Número de identificação|Gebruikersnaam",
);
pub const GROUP: Translations =
    Translations("Group|Gruppe|Groupe|Grupo|Gruppo|Groep|Grupa|Grupp|Skupina|Taldea|Nhóm|Группа|Группы");
pub const GRADE: Translations =
    Translations("Grade|Bewertung|Note|Calificación|Nota|Valutazione|Cijfer|Beoordeling|Ocena|Betyg|Оценка|評点");
pub const MAXIMUM: Translations = Translations(
    "Maximum grade|Bestwertung|Note maximale|Calificación máxima|Nota máxima|Voto massimo|Maximumcijfer|Maximalt betyg|Максимальная оценка",
);
pub const SCALE: Translations = Translations("Scale|Skala|Bewertungsskala|Barème|Escala|Scala|Schaal|Шкала");
pub const CAN_CHANGE: Translations = Translations(
    "Grade can be changed|Bewertung kann geändert werden|La note peut être modifiée|La calificación puede ser cambiada|A nota pode ser alterada|Оценка может быть изменена|Not değiştirilebilir",
);
pub const NO: Translations = Translations("No|Nein|Non|Não|Nee|Nie|Nej|Нет|Hayır");
pub const COMMENTS: Translations = Translations(
    "Feedback comments|Feedback als Kommentar|Feedback par commentaires|Comentarios de retroalimentación|Comentários de feedback",
);
/// The kind of activity that stands before a title in an export.
pub const ASSIGNMENT: Translations = Translations(
    "Assignment|Aufgabe|Devoir|Tarea|Tarefa|Trabalho|Compito|Opdracht|Zadanie|Inlämningsuppgift|Задание|課題",
);
/// The forms of an export's column that are not the mark in points.
pub const NOT_POINTS: Translations = Translations(
    "Percentage|Letter|Feedback|Prozent|Note|Notenstufe|Pourcentage|Lettre|Porcentaje|Letra|Retroalimentación|Porcentagem|Percentuale|Lettera",
);
