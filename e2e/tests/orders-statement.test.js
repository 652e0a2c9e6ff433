// Importing a bank's statement. The layouts follow the banks' own, and the lines are made up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ANA, BRUNO, CARLA, priced, startPixShop } from "../support/pix-key.js";

const latin1 = (lines, ending = "\r\n") => Buffer.from(lines.join(ending) + ending, "latin1");

const transaction = (type, amount, id, memo) => ["<STMTTRN>", `<TRNTYPE>${type}`, "<DTPOSTED>20270301100000[-3:BRT]", `<TRNAMT>${amount}`, `<FITID>${id}`, `<MEMO>${memo}`, "</STMTTRN>"];

const ofx = (...transactions) =>
  latin1([
    ..."OFXHEADER:100 DATA:OFXSGML VERSION:102 SECURITY:NONE ENCODING:USASCII CHARSET:1252".split(" "),
    "",
    ..."<OFX> <BANKMSGSRSV1> <STMTTRNRS> <STMTRS> <CURDEF>BRL <BANKTRANLIST> <DTSTART>20270301 <DTEND>20270301".split(" "),
    ...transactions.flat(),
    ..."</BANKTRANLIST> <LEDGERBAL> <BALAMT>1299.90 </LEDGERBAL> </STMTRS> </STMTTRNRS> </BANKMSGSRSV1> </OFX>".split(" "),
  ]);

const nubank = (...lines) => ["Data,Valor,Identificador,Descrição", ...lines.map(([amount, text], index) => `01/03/2027,${amount},67c2f1a0-0000-4000-8000-00000000000${index},${text}`)].join("\n");

/** Each has R$ 1.299,90 that came in with the words `came`, and as much that went out with `went`. */
const LAYOUTS = {
  "OFX 1": (came, went) => ofx(transaction("CREDIT", "1299.90", 1, came), transaction("DEBIT", "-1299.90", 2, went)),
  "OFX 1 with decimal commas": (came, went) => ofx(transaction("OTHER", "      1299,90", 1, came), transaction("OTHER", "     -1299,90", 2, went)),
  "OFX 2 on one line": (came, went) =>
    '<?xml version="1.0" encoding="UTF-8"?><?OFX OFXHEADER="200" VERSION="211"?><OFX><BANKTRANLIST>' +
    `<STMTTRN><TRNTYPE>CREDIT</TRNTYPE><TRNAMT>+1299.9</TRNAMT><MEMO>${came}</MEMO></STMTTRN>` +
    `<STMTTRN><TRNTYPE>DEBIT</TRNTYPE><TRNAMT>1299.9</TRNAMT><MEMO>${went}</MEMO></STMTTRN></BANKTRANLIST></OFX>`,
  Nubank: (came, went) => nubank(["1299.90", `Transferência recebida pelo Pix - ${came} - •••.982.247-••`], ["-1299.90", went]),
  Inter: (came, went) =>
    ["Extrato Conta Corrente", "Conta ;1234567", "Período ;01/03/2027 a 01/03/2027", "Saldo ;0,00", "", "Data Lançamento;Histórico;Descrição;Valor;Saldo", `01/03/2027;Pix recebido;${came};1.299,90;1.299,90`, `01/03/2027;Pix enviado ;${went};-1.299,90;0,00`].join("\n"),
  Bradesco: (came, went) =>
    latin1(["Extrato de: Ag: 1234 | Conta: 56789-0", "Data;Histórico;Docto.;Crédito (R$);Débito (R$);Saldo (R$);", "28/02/27;SALDO ANTERIOR;;;;0,00;", `01/03/27;${came};1000001;"1.299,90"; ;"1.299,90";`, `01/03/27;${went};1000002; ;"-1.299,90";"0,00";`], "\r"),
  "Bradesco, with the payer on a line of its own": (came, went) =>
    latin1(["Data;Histórico;Docto.;Crédito (R$);Débito (R$);Saldo (R$);", '01/03/27; Transfe Pix;1000001;"1.299,90";;;', `;Rem: ${came} 01/03;;`, '01/03/27; Transfe Pix;1000002;;"-1.299,90";"0,00";', `;Des: ${went} 01/03;;`]),
  "Banco do Brasil": (came, went) =>
    latin1(['"Data","Lançamento","Detalhes","N° documento","Valor","Tipo Lançamento"', '"28/02/2027","Saldo Anterior","","","0,00",""', `"01/03/2027","Pix - Recebido","01/03 10:02 ${came}","11002","1.299,90","Entrada"`, `"01/03/2027","Pix - Enviado","${went}","11003","-1.299,90","Saída"`]),
  Caixa: (came, went) =>
    latin1(['"Conta";"Data_Mov";"Nr_Doc";"Historico";"Valor";"Deb_Cred"', `"0001003000012345";"20270301";"011002";"CRED PIX ${came}";"1299.90";"C"`, `"0001003000012345";"20270301";"011003";"ENVIO PIX ${went}";"1299.90";"D"`]),
  "Itaú, which has no header": (came, went) => latin1([`01/03/2027;PIX QRS ${came};1299,90`, `01/03/2027;PIX TRANSF ${went};-1299,90`]),
  C6: (came, went) =>
    ["\ufeffEXTRATO DE CONTA CORRENTE C6 BANK", "", "Agência: 1 / Conta: 123456", "", "Data Lançamento,Data Contábil,Título,Descrição,Entrada(R$),Saída(R$),Saldo do Dia(R$)", `01/03/2027,01/03/2027,Pix recebido,${came},1299.90,0.00,0.00`, `01/03/2027,01/03/2027,Pix enviado,${went},0.00,1299.90,0.00`].join("\n"),
  "Mercado Pago": (came, went) =>
    ["INITIAL_BALANCE;CREDITS;DEBITS;FINAL_BALANCE", "0,00;1.299,90;-1.299,90;0,00", "", "RELEASE_DATE;TRANSACTION_TYPE;REFERENCE_ID;TRANSACTION_NET_AMOUNT;PARTIAL_BALANCE", `01-03-2027;Pix recebido ${came};900001;1.299,90;1.299,90`, `01-03-2027;Pix enviado ${went};900002;-1.299,90;0,00`].join("\n"),
};

const startShop = (t) => startPixShop(t, { items: priced({ 42: 50 }, "1299.90") });

/** The report's counts that are not zero. */
const counts = (report) => Object.fromEntries(Object.entries(report).filter(([, count]) => typeof count === "number" && count));

test("each bank's statement pays the order whose txid came in, once however often it is imported", async (t) => {
  const shop = await startShop(t);
  const unpaid = await shop.order(BRUNO);
  for (const [index, [bank, write]] of Object.entries(LAYOUTS).entries()) {
    await t.test(bank, async () => {
      const order = await shop.order({ ...ANA, email: `ana${index}@example.com` });
      const file = write(`ANA CONCEIÇÃO ${order.txid}`, `BRUNO ARAÚJO ${unpaid.txid}`);
      assert.deepEqual(counts(await shop.statement(file)), { credits: 1, paid: 1 });
      assert.deepEqual(counts(await shop.statement(file)), { credits: 1, known: 1 });
      assert.deepEqual([await shop.stateOf(order), await shop.stateOf(unpaid)], ["paid", "awaiting_payment"]);
    });
  }
  assert.deepEqual(await shop.refunds(), []);
});

test("a line without a txid is left to the operator, with the likely orders, and is known once it is recorded", async (t) => {
  const shop = await startShop(t);
  const [otherAna, ana] = [await shop.order({ name: "Ana Lima", email: "lima@example.com" }), await shop.order(ANA), await shop.order(BRUNO)];
  const file = nubank(["1299.90", "Transferência recebida pelo Pix - ANA P CONCEICAO"], ["1299.90", "Transferência recebida pelo Pix - MARIA ARAUJO"], ["50.00", "Rendimento"]);
  const report = await shop.statement(file);
  assert.deepEqual(counts(report), { credits: 3, unrelated: 1, doubtful_count: 2 });
  const [line] = report.doubtful;
  assert.deepEqual([line.line, line.reason, line.amount, line.orders.map(({ code }) => code)], [2, "no_txid", 129_990, [ana.code, otherAna.code]]);
  assert.deepEqual(await shop.orders("state=paid"), []);

  await shop.transfer(line.orders[0], line.reference, line.amount);
  assert.equal(await shop.stateOf(ana), "paid");
  assert.deepEqual(counts(await shop.statement(file)), { credits: 3, known: 1, unrelated: 1, doubtful_count: 1 });
});

test("a second payment without a txid is not passed over because every order is paid", async (t) => {
  const shop = await startShop(t);
  const ana = await shop.order(ANA);
  const lines = [["1299.90", "Pix - ANA CONCEICAO"], ["1299.90", "Pix - ANA CONCEICAO"]];
  const [first] = (await shop.statement(nubank(lines[0]))).doubtful;
  await shop.transfer(ana, first.reference, first.amount);
  const report = await shop.statement(nubank(...lines));
  assert.deepEqual(counts(report), { credits: 2, known: 1, doubtful_count: 1 });
  assert.deepEqual(report.doubtful[0].orders.map(({ code }) => code), [ana.code]);
});

test("a line whose amount cannot be read is in doubt, even without a txid", async (t) => {
  const shop = await startShop(t);
  await shop.order(ANA);
  const { doubtful } = await shop.statement(nubank(["1.2999E+03", "Pix - ANA CONCEICAO"]));
  assert.deepEqual(doubtful.map(({ reason, amount }) => [reason, amount]), [["unreadable_amount", null]]);
});

test("doubled and wrong payments become refunds, and one payment is not counted twice", async (t) => {
  const shop = await startShop(t);
  const [ana, bruno, carla] = [await shop.order(ANA), await shop.order(BRUNO), await shop.order(CARLA)];
  await shop.mark("paid", carla);
  const file = nubank(["1299.90", ana.txid], ["1299.90", ana.txid], ["129.99", bruno.txid], ["1.299", bruno.txid], ["1299.90", carla.txid.toLowerCase()]);
  const report = await shop.statement(file);
  assert.deepEqual(counts(report), { credits: 5, paid: 1, to_refund: 2, known: 1, doubtful_count: 1 });
  assert.equal(report.doubtful[0].reason, "unreadable_amount");
  assert.deepEqual(counts(await shop.statement(file)), { credits: 5, known: 4, doubtful_count: 1 });

  // The same day's OFX has other words for the same payment.
  const again = await shop.statement(ofx(transaction("CREDIT", "1299.90", 7, `PIX RECEBIDO ${carla.txid}`)));
  assert.deepEqual(again.doubtful.map(({ reason }) => reason), ["maybe_known"]);
  assert.deepEqual((await shop.refunds()).map(({ reason, amount }) => [reason, amount]).sort(), [["already_paid", 129_990], ["wrong_amount", 12_999]]);
});

test("a file that is not a whole statement is refused with the cause, and pays nothing", async (t) => {
  const shop = await startShop(t);
  const order = await shop.order(ANA);
  const whole = ofx(transaction("CREDIT", "1299.90", 1, order.txid), transaction("CREDIT", "5.00", 2, "Rendimento"));
  for (const [body, cause] of [
    [whole.subarray(0, whole.indexOf("Rendimento")), /download it again/],
    [`nome,email\nAna,${order.txid}\n`, /valor/],
    ["%PDF-1.7\n", /cannot be read/],
  ]) {
    const reply = await shop.vez.request("POST", "/v1/admin/sales/drop/orders/statement", { as: "admin", body });
    assert.equal(reply.status, 400);
    assert.match(reply.body.detail, cause);
  }
  assert.equal(await shop.stateOf(order), "awaiting_payment");
});
