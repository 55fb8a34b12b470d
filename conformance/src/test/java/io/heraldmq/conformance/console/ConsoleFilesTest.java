package io.heraldmq.conformance.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.admin.AdminScenarios;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How the console is served, which needs no browser. */
class ConsoleFilesTest extends AdminScenarios {
  @Test
  void aBookmarkOfActiveMqsConsoleLeadsToThePageAndItsPolicy() throws Exception {
    HttpResponse<String> page =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build()
            .send(
                HttpRequest.newBuilder(URI.create(broker.httpUrl() + "/admin/")).build(),
                HttpResponse.BodyHandlers.ofString());

    assertThat(page.body()).contains("<title>Herald</title>");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "trusted-types 'none'")
        .doesNotContain("unsafe");
  }

  @Test
  void onlyItsOwnFilesAndTheChartsAreServed() throws Exception {
    for (String file : List.of("main.js", "views/queue.js", "icon.svg", "uplot/uPlot.esm.js")) {
      assertThat(api.callRoot("GET", "/console/" + file, "").status()).as(file).isEqualTo(200);
    }
    for (String file : List.of("", "absent.js", "Console.class", "..%2Fconsole%2Fmain.js")) {
      assertThat(api.callRoot("GET", "/console/" + file, "").status()).as(file).isEqualTo(404);
    }
  }
}
