//! Input as people have it.

use super::*;

const ROWS: [&str; 2] = [
    r#"POST /in {"nome":"João","telefone":"011987654321"}"#,
    r#"POST /in {"nome":"Zé; o \"alto\"","telefone":""}"#,
];

#[tokio::test]
async fn tables_and_arrays_give_the_same_requests() {
    let brazilian = "nome;telefone\r\nJoão;011987654321\r\n\"Zé; o \"\"alto\"\"\";\r\n";
    let one_byte = Vec::from_iter(brazilian.chars().map(|letter| letter as u8));
    let wide =
        Vec::from_iter(format!("\u{feff}{brazilian}").encode_utf16().flat_map(u16::to_le_bytes));
    let objects = ROWS.map(|row| row.strip_prefix("POST /in ").unwrap());
    let (array, indented) = (
        format!("[{}]", objects.join(",")),
        format!("\u{feff}[\r\n  {}\r\n]", objects.join(",\r\n  ")),
    );
    let files: [(&str, &[u8]); 6] = [
        ("commas.csv", "nome,telefone\nJoão,011987654321\n\n\"Zé; o \"\"alto\"\"\",".as_bytes()),
        ("windows.CSV", &one_byte),
        ("wide.csv", &wide),
        ("book", include_bytes!("people.xlsx")),
        ("array.json", array.as_bytes()),
        ("indented", indented.as_bytes()),
    ];
    let batch = Batch::new("", |_, _| 200).await;
    for (name, bytes) in files {
        batch.write(name, bytes);
        batch.run(&[name]).await.check(0, "2 sent");
        assert_eq!(batch.take_requests(), ROWS, "{name}");
    }
}

#[tokio::test]
async fn a_row_keeps_its_line_number_and_its_emoji() {
    let batch = Batch::new("id,name\n\n7,Ana ❤\u{fe0f}\n", |_, _| 200).await;
    let ended = batch.run(&["-", "--format", "csv"]).await;
    assert_eq!((&ended.results[0]["line"], &ended.results[0]["id"]), (&json!(3), &json!("7")));
    assert!(batch.seen()[0].body.contains("❤\u{fe0f}"));
}

#[tokio::test]
async fn a_file_that_is_not_clear_sends_nothing() {
    let batch = Batch::new("", |_, _| 200).await;
    for (name, content, cause) in [
        ("a.csv", "nome,fone\nAna,1\n", "no column \"name\""),
        ("b.csv", "name,phone\nAna,1\nSilva, Bia,2\n", "line 3"),
        ("c.csv", "ana@mail.example,1\nbia@mail.example,2\n", "header"),
        ("d.json", "[\n{\"name\":\"Ana\"},\n{\"name\":", "not valid JSON"),
        ("e.json", "// people\n[\n{\"name\":\"Ana\"}\n]", "not valid JSON"),
        ("f", "[{\"name\":\"Ana\"}]\n", "--format json"),
        ("g.csv", "Ana,5511987654321\nBia,5511987654322\n", "header"),
        ("h.csv", "name;phone\nAna;5,51199E+12\n", "line 2"),
        ("i.csv", "name;phone\nAna;#N/D\n", "line 2"),
    ] {
        batch.write(name, content);
        batch.run(&[name, "--body", "\"{{name}}\""]).await.check(2, cause);
    }
    assert!(batch.seen().is_empty());
}
