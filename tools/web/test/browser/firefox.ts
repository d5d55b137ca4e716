import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";

/** What keeps Firefox off the network. The proxy catches whatever the rest miss; loopback does not go through it. */
const preferences = (proxyPort: number) => ({
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.newtabpage.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.search.update": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.allow_bypass": false,
  "network.proxy.failover_direct": false,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": proxyPort,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": proxyPort,
  "network.proxy.type": 1,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "termsofuse.bypassNotification": true,
  "toolkit.telemetry.enabled": false,
});

/**
 * Shows a page in a stock, headless Firefox until the test ends. The page's own server is the proxy, and must refuse
 * what is not for it. The promise is rejected when Firefox cannot start or stops early.
 */
export function showInFirefox(t: TestContext, page: URL): Promise<never> {
  const profile = mkdtempSync(join(tmpdir(), "tickhold-firefox-"));
  const lines = Object.entries(preferences(Number(page.port))).map(
    ([name, value]) => `user_pref(${JSON.stringify(name)}, ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const binary = process.env.FIREFOX ?? "firefox-esr";
  const child = spawn(binary, ["--headless", "--no-remote", "--profile", profile, page.href], {
    env: { PATH: process.env.PATH, HOME: profile, MOZ_CRASHREPORTER_DISABLE: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    stdio: "ignore",
  });
  process.on("exit", () => child.kill());
  t.after(async () => {
    if (child.exitCode === null && child.kill()) await once(child, "exit");
    rmSync(profile, { recursive: true, maxRetries: 10 });
  });
  return new Promise((_, reject) => {
    child.on("error", (cause) => reject(new Error("install firefox-esr, or name a Firefox in FIREFOX", { cause })));
    child.on("exit", (code) => reject(new Error(`Firefox stopped with status ${code}`)));
  });
}
