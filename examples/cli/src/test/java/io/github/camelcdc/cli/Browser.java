package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Debian's Chromium without a window. The properties {@code chromium} and {@code chromedriver} name other programs. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");

    private final Run driverProcess;
    private final String driverUrl;
    private final RemoteWebDriver driver;

    Browser(Path directory) throws IOException {
        driverProcess = new Run(
                directory, Map.of(), List.of(System.getProperty("chromedriver", "/usr/bin/chromedriver"), "--port=0"));
        driverProcess.awaitText("started successfully on port");
        driverUrl = "http://127.0.0.1:" + driverProcess.out().replaceFirst("(?s).*successfully on port (\\d+).*", "$1");
        List<String> arguments = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (System.getProperty("user.name").equals("root")) {
            arguments.add("--no-sandbox");
        }
        Map<String, Object> options =
                Map.of("binary", System.getProperty("chromium", "/usr/bin/chromium"), "args", arguments);
        try {
            driver = new RemoteWebDriver(
                    URI.create(driverUrl).toURL(),
                    new ImmutableCapabilities("browserName", "chrome", "goog:chromeOptions", options),
                    false);
        } catch (RuntimeException e) {
            driverProcess.close();
            throw e;
        }
    }

    void open(String url) {
        driver.get(url);
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** The visible text of the first element that matches a CSS selector. */
    String text(String selector) {
        return String.valueOf(driver.executeScript(
                "const found = document.querySelector(arguments[0]); return found?.checkVisibility() ? found.innerText : ''",
                selector));
    }

    void awaitText(String selector, String... parts) {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(() -> assertThat(text(selector)).contains(parts));
    }

    /** Saves the page in target/screenshots, as a desktop shows it by day and a phone by night. Neither may scroll sideways. */
    void photograph(String name) throws Exception {
        Files.createDirectories(SCREENSHOTS);
        photograph(name + "-phone-dark", 375, "dark");
        photograph(name, 1100, "light");
    }

    @Override
    public void close() {
        try (driverProcess) {
            driver.quit();
        }
    }

    private void photograph(String name, int width, String scheme) throws Exception {
        devTools(
                "Emulation.setEmulatedMedia",
                "{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"" + scheme + "\"}]}");
        resize(width, 600);
        resize(width, evaluate("document.body.offsetHeight"));
        assertThat(evaluate("document.documentElement.scrollWidth")).isEqualTo((long) width);
        Files.write(SCREENSHOTS.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    private void resize(int width, Object height) throws Exception {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                "{\"width\": " + width + ", \"height\": " + height + ", \"deviceScaleFactor\": 1, \"mobile\": false}");
    }

    private void devTools(String command, String parameters) throws Exception {
        Http.post(
                driverUrl + "/session/" + driver.getSessionId() + "/goog/cdp/execute",
                "{\"cmd\": \"" + command + "\", \"params\": " + parameters + '}');
    }
}
