import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeJwt } from "jose";
import { visit } from "../support/browser.js";
import { prepareNginx, startShop } from "../support/neighbours.js";
import { ILLUSTRATED, PICTURES, loadedImages } from "../support/pictures.js";
import { sizes, startVez } from "../support/vez.js";

// With a path in proxy_pass, nginx puts it in place of the location's.
for (const [treats, path] of Object.entries({ strips: "/", keeps: "" })) {
  test(`a purchase works under a path prefix that nginx ${treats}`, async (t) => {
    const [shop, nginx] = [await startShop(t), await prepareNginx(t)];
    const publicUrl = `${nginx.origin}/vez`;
    const vez = await startVez(
      t,
      { ...ILLUSTRATED, items: sizes({ 41: 1, 42: 1 }), checkout_url: `${shop}/checkout` },
      { config: { public_url: publicUrl, assets: "assets" }, files: PICTURES },
    );
    // Anything that forgets the prefix gets a 404, which the browser logs and the test fails on.
    await nginx.start(`location /vez/ { proxy_pass ${vez.url}${path}; } location / { return 404; }`);
    await vez.pause();

    const ana = await visit(t, `${publicUrl}/s/drop/`);
    assert.deepEqual(await loadedImages(ana), ["/vez/assets/logo.svg", "/vez/assets/aurora%20one.svg"]);
    await ana.follow('footer a[lang="es"]');
    await ana.join();
    assert.equal(ana.page.url(), `${publicUrl}/s/drop`);
    await ana.want(42);
    await vez.resume();
    await ana.reaches("choosing");
    assert.match(await ana.icon(), /^\/vez\/static\//);
    await ana.follow("#hold");

    const { vez_hold: hold, vez_pass: pass } = await ana.reachesShop();
    assert.equal(decodeJwt(pass).iss, publicUrl);
    await vez.confirm(hold);
    await ana.page.goto(`${publicUrl}/s/drop`);
    await ana.reaches("done");
  });
}
