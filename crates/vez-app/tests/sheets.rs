//! Tests with lists in the formats that shops use. The people are invented.

use jiff::tz::TimeZone;
use vez_app::sheets::{Context, Export, Field, MAX_ROWS, Row, Sheet, read, read_statement};
use vez_contact::Country;

fn context() -> Context {
    Context {
        columns: Default::default(),
        items: [("41", "Tamanho 41"), ("42", "Tamanho 42"), ("007", "Camarote")]
            .map(|(id, name)| (id.into(), name.into()))
            .to_vec(),
        default_item: None,
        zone: TimeZone::get("America/Sao_Paulo").unwrap(),
        country: Some(Country::BRAZIL),
        day_first: true,
    }
}

fn sheet(bytes: impl AsRef<[u8]>) -> Sheet {
    read(bytes.as_ref(), &context())
}

#[track_caller]
fn people(sheet: &Sheet) -> Vec<String> {
    assert_eq!(sheet.problems, []);
    let show = |row: &Row| {
        format!(
            "{} {} {}x{}",
            row.name.as_deref().unwrap_or("-"),
            row.phone.as_ref().or(row.email.as_ref()).unwrap(),
            row.wants.join("|"),
            row.quantity
        )
    };
    sheet.rows.iter().map(show).collect()
}

fn remarks(remarks: &[vez_app::sheets::Remark]) -> Vec<String> {
    remarks.iter().map(|remark| format!("{} {}", remark.line.unwrap_or(0), remark.text)).collect()
}

const LIST: [&str; 2] = ["Caio Brandão +5521998880001 42x1", "Íris Paixão +5521998880002 41x2"];

#[test]
fn every_kind_of_file_gives_the_same_list() {
    let excel = "Fila do tênis;;;;\r\n;;;;\r\nNome;Celular;Tamanho;Qtd;Data de entrada\r\nÍris Paixão;21 9888-0002;41;2,0;13/03/2027 08:05\r\n;;;;\r\n Caio Brandão ;(21) 99888-0001;42;;02/03/27 7h30\r\n";
    let ordered = "\u{feff}Nº\tNOME\tWHATSAPP\tPRODUTO\tQUANTIDADE\r10\tÍris Paixão\t5521998880002\ttamanho 41\t2\r9\tCaio Brandão\t21998880001\tTamanho 42\t1";
    let files: [Vec<u8>; 5] = [
        "name,phone,item,quantity\nCaio Brandão,+5521998880001,42,1\n\n\"Íris Paixão\",'+5521998880002,41,2\n".into(),
        encoding_rs::WINDOWS_1252.encode(excel).0.into(),
        format!("sep=;\n{excel}").into(),
        ordered.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        include_bytes!("files/list.xlsx").into(),
    ];
    for file in files {
        assert_eq!(people(&sheet(file)), LIST);
    }
}

#[test]
fn pretix_rows_keep_their_priority_and_served_ones_are_skipped() {
    let export = sheet(
        "Date,Name,Email,Product,Product ID,Variation,Event slug,Event name,Date,Language,Priority,Status\n\
         2027-03-03 09:00:00,B,b@x.example,Tênis,7,Tamanho 41,t,T,Sat,pt-br,5,Waiting for a voucher\n\
         2027-03-01 09:00:00,C,c@x.example,Tênis,7,Tamanho 42,t,T,Sat,pt-br,0,Voucher redeemed\n\
         2027-03-02 09:00:00,A,a@x.example,Camarote,8,,t,T,Sat,en,0,Waiting for a voucher\n",
    );
    assert_eq!(people(&export), ["A a@x.example 007x1", "B b@x.example 41x1"]);
    assert_eq!((export.rows[1].priority, export.skipped), (5, 1));
    assert_eq!(remarks(&export.notes)[1], "3 skipped: its status is \"Voucher redeemed\"");

    let page = sheet(
        "Name,Email address,Phone number,Product,On list since,Status,Voucher code,Language,Priority\nA,a@x.example,,Tênis – Tamanho 42,2027-03-02 09:00:00 UTC,\"Waiting, product unavailable\",,en,0",
    );
    assert_eq!(
        (people(&page), page.rows[0].joined_at.unwrap().to_string()),
        (vec!["A a@x.example 42x1".into()], "2027-03-02T09:00:00Z".into())
    );
}

#[test]
fn an_alfio_export_needs_to_be_told_the_item() {
    let file = "Type,Firstname,Lastname,Email,Language,Status,Date\n\
        SOLD_OUT,Ana,Reis,a@x.example,pt,WAITING,2027-03-01T10:15:30-03:00[America/Sao_Paulo]\n\
        SOLD_OUT,Rui,Reis,r@x.example,pt,PENDING,2027-03-01T10:15-03:00[America/Sao_Paulo]";
    assert!(remarks(&sheet(file).problems)[0].contains("--item"));
    let context = Context { default_item: Some("41".into()), ..context() };
    assert_eq!(people(&read(file.as_bytes(), &context)), ["Ana Reis a@x.example 41x1"]);
}

#[test]
fn each_problem_and_note_names_its_line() {
    let faulty = sheet(
        "email,cpf,item,notes\r\na@x.example,1234567890,42,\"two\r\nlines\"\r\n\r\nb(at)x.example,,41\r\nc@x.example,\"1,23457E+10\",42\r\nd@x.example,,99\r\nA@x.example,,41\r\n",
    );
    assert_eq!(
        remarks(&faulty.problems),
        [
            "5 email: must be one address such as ana@loja.example, without accents",
            "6 cpf: a spreadsheet shortened this number and its digits are lost; format the column as text and enter it again",
            "7 the sale has no item \"99\"; its items are 41, 42, 007",
        ]
    );
    assert_eq!(
        remarks(&faulty.notes),
        [
            "1 columns that are not read: \"notes\"",
            "2 the CPF had lost its leading zeros, and was padded to 012.345.678-90",
            "8 skipped: the same person as line 2, by e-mail"
        ]
    );
}

#[test]
fn what_is_ambiguous_is_named_and_never_guessed() {
    let files: [(&[u8], &str); 15] = [
        (
            b"email,item,date\na@x.example,42,03/13/2027",
            "2 date: \"03/13/2027\" has the month first",
        ),
        (b"email,item,date\na@x.example,42,2027-03-01\nb@x.example,42,", "3 date: is empty here"),
        (
            b"email,item,date\na@x.example,42,02/11/0226",
            "2 date: \"02/11/0226\" is not in the years",
        ),
        (b"email,item,order\na@x.example,42,1.000", "2 order: \"1.000\" is not a whole number"),
        (
            b"email,item,status\na@x.example,42,talvez",
            "2 status: it is not clear whether \"talvez\"",
        ),
        (
            b"telefone,celular,item\n2133334444,21998880001,42",
            "1 the columns \"telefone\" and \"celular\" mean the same",
        ),
        (
            b"email,product,size\na@x.example,Aurora,42\nb@x.example,Eclipse,42",
            "3 the products \"Aurora\" and \"Eclipse\"",
        ),
        (b"name,email,item\nSilva, Ze,a@x.example,42", "2 the row has more cells than the header"),
        (
            b"email,item,notes\na@x.example,42,\"oops\nb@x.example,42,\n",
            "2 a quote (\") opens here",
        ),
        (
            b"name,email,item\nJo\xc3\xa3o,a@x.example,42\nZ\xe9,b@x.example,42",
            "3 this is not text in the file's encoding",
        ),
        (b"phone,item\n99888-0001,42", "2 phone: must be a Brazilian number with its area code"),
        (b"a@x.example,42", "0 no header was found"),
        (b"\n", "0 the file is empty"),
        (include_bytes!("files/two-lists.xlsx"), "0 the sheets \"Lista\" and \"Outra\" both"),
        (&include_bytes!("files/list.xlsx")[..2_000], "0 this is not an .xlsx workbook"),
    ];
    for (file, expected) in files {
        let problems = remarks(&sheet(file).problems);
        assert!(
            problems.len() == 1 && problems[0].starts_with(expected),
            "{problems:?} is not {expected}"
        );
    }
}

#[test]
fn too_many_rows_are_refused() {
    let file = format!("email,item\n{}", "a@x.example,42\n".repeat(MAX_ROWS + 1));
    assert!(remarks(&sheet(file).problems)[0].contains("at most 250000 rows"));
}

#[test]
fn an_export_keeps_formulas_as_text_and_reads_back_unchanged() {
    let names = [
        "=HYPERLINK(\"http://x\";\"y\")",
        "+1",
        "-Zé",
        "@Ana",
        "'t Hart",
        "Silva, Zé",
        "=\"a\"",
        "1/2",
    ];
    let rows: Vec<Row> = (2..)
        .zip(names)
        .map(|(line, name)| Row {
            mix: Default::default(),
            line,
            name: Some(name.into()),
            email: Some(format!("={line}@x.example")),
            phone: Some(format!("+552199888000{line}")),
            cpf: (line == 2).then(|| "01234567890".into()),
            account: Some(format!("c{line}")),
            wants: if line == 2 { vec!["007".into()] } else { vec!["42".into(), "41".into()] },
            quantity: 3,
            min_quantity: Some(2),
            priority: -5,
            locale: Some("es".into()),
            joined_at: Some("2027-03-01T12:00:00Z".parse().unwrap()),
        })
        .collect();
    for semicolons in [true, false] {
        let export = Export::new(semicolons, context().zone);
        let file = String::from_utf8(
            [export.header(), export.rows(rows.iter().map(|row| (row.clone(), "waiting")))]
                .concat(),
        )
        .unwrap();
        let back = sheet(&file);
        assert!(back.rows == rows && back.notes.is_empty(), "{:?}", back.problems);
        let first = "2;\"'=HYPERLINK(\"\"http://x\"\";\"\"y\"\")\";'=2@x.example;'+5521998880002;012.345.678-90;c2;'007;3;2;-5;es;2027-03-01T09:00:00-03:00;waiting\r\n";
        assert_eq!(file.starts_with("\u{feff}order;name;") && file.contains(first), semicolons);
    }
}

#[test]
fn a_row_of_totals_is_no_invite() {
    let problems =
        vez_app::sheets::read_invites(b"code;uses\nFAS-DA-AURORA;200.0\nTotal geral;200\n")
            .err()
            .unwrap();
    assert!(
        matches!(&problems[..], [only] if format!("{only:?}").contains("totals")),
        "{problems:?}"
    );
}

#[test]
fn the_exports_of_form_builders_are_taken_as_they_are() {
    for (builder, file) in [
        (
            "Google Forms",
            "\"Carimbo de data/hora\",\"Nome de usuário\",\"Tamanho\"\n\"2026/11/02 9:15:03 AM GMT-3\",\"joao@example.com\",\"42\"",
        ),
        (
            "Google Forms, with questions",
            "Carimbo de data/hora,Qual seu e-mail?,Qual o seu tamanho?,Observações\n02/11/2026 09:15:03,joao@example.com,42,\"Entregar em:\nRua A, 10, Centro\"",
        ),
        (
            "Microsoft Forms",
            "ID;Hora de início;Hora de conclusão;Email;Nome;Qual seu e-mail?;Tamanho\n1;02/11/2026 09:14:00;02/11/2026 09:15:03;anonymous;;joao@example.com;42",
        ),
        (
            "Typeform",
            "#,What is your email?,Size,Response Type,Start Date (UTC),Submit Date (UTC),Network ID,Tags\nx9k2m1,joao@example.com,42,completed,2026-11-02 12:14:00,2026-11-02 12:15:03,a1b2c3d4e5,",
        ),
        (
            "Tally",
            "Submission ID,Respondent ID,Submitted at,E-mail,Tamanho\nwA7kLp,mV3xQz,2026-11-02 12:15:03,joao@example.com,42",
        ),
        ("Jotform", "Submission Date,E-mail,Tamanho\n\"Nov 2, 2026\",joao@example.com,42"),
        ("a spreadsheet", "email,item,date\njoao@example.com,42.0,2 Nov 2026"),
        ("a workbook's serial date", "email,item,date\njoao@example.com,42,46328.385"),
    ] {
        let sheet = sheet(file);
        assert_eq!(sheet.problems, [], "{builder}");
        assert_eq!(people(&sheet), ["- joao@example.com 42x1"], "{builder}");
    }
    let pasted = "WhatsApp com DDD,Tamanho\n\u{202a}+55 21 99888\u{2011}0001\u{202c},42";
    assert_eq!(people(&sheet(pasted)), ["- +5521998880001 42x1"]);
}

#[test]
fn a_bank_statement_gives_the_same_credits_in_every_form() {
    let ofx_1 = "OFXHEADER:100\r\nDATA:OFXSGML\r\n\r\n<OFX><BANKTRANLIST>\r\n<STMTTRN>\r\n<TRNTYPE>CREDIT\r\n<TRNAMT>1899,90\r\n<MEMO>João VEZ1\r\n</STMTTRN>\r\n<STMTTRN><TRNTYPE>DEBIT<TRNAMT>-5.00<MEMO>VEZ1</STMTTRN></BANKTRANLIST></OFX>";
    let files: [Vec<u8>; 6] = [
        encoding_rs::WINDOWS_1252.encode(ofx_1).0.into(),
        "<?xml version=\"1.0\"?><OFX><STMTTRN><TRNAMT>+1899.9</TRNAMT><NAME>João VEZ1</NAME></STMTTRN></OFX>".into(),
        "Data,Valor,Identificador,Descrição\n02/11/2026,1899.90,a1,João VEZ1\n02/11/2026,-5.00,a2,VEZ1".into(),
        "Extrato\nConta;123\n\nData;Histórico;Crédito (R$);Débito (R$);Saldo (R$)\n02/11/26;João VEZ1;1.899,90;;9\n02/11/26;VEZ1;;5,00;4".into(),
        "Data;Descrição;Valor\n02/11;João VEZ1;R$ 1.899,90 C\n02/11;VEZ1;R$ 5,00 D".into(),
        "Date,Description,Type,Amount\n2026-11-02,João VEZ1,C,\"1,899.90\"\n2026-11-02,VEZ1,D,5.00".into(),
    ];
    for file in files {
        let credits = read_statement(&file).unwrap();
        assert!(
            matches!(&credits[..], [only] if only.amount == Ok(189_990) && only.text.contains("João VEZ1")),
            "{credits:?}"
        );
    }
    assert_eq!(read_statement(b"valor;x\n1.899;a").unwrap()[0].amount, Err("1.899".to_owned()));
    assert!(read_statement(b"<OFX><STMTTRN><TRNAMT>1").unwrap_err().text.contains("ends inside"));
    assert!(read_statement(b"a,b\n1,2").unwrap_err().text.contains("valor"));
}

#[test]
fn the_operator_can_say_which_column_is_which_with_or_without_a_header() {
    let rows = "Ana;ana@loja.example;42\nBia;bia@loja.example;41\n";
    let columns = [(0, Field::Name), (1, Field::Email), (2, Field::Item)];
    let chosen =
        Context { columns: columns.map(|(at, field)| (at, Some(field))).into(), ..context() };
    let named = people(&sheet(format!("nome;email;item\n{rows}")));
    for file in [format!("Quem;Onde;Qual\n{rows}"), rows.to_owned()] {
        let unread = sheet(&file);
        let samples = Vec::from_iter(unread.columns.iter().map(|column| column.sample.as_str()));
        assert_eq!((unread.problems.len(), samples), (1, vec!["Ana", "ana@loja.example", "42"]));
        assert_eq!(people(&read(file.as_bytes(), &chosen)), named);
    }
}
