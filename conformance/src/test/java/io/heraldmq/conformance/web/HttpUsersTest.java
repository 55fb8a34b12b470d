package io.heraldmq.conformance.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpUsersTest {
  private static final String PLUGINS =
      """
      <plugins>
        <simpleAuthenticationPlugin><users>
          <authenticationUser username="ann" password="ann" groups="staff"/>
          <authenticationUser username="bob" password="bob" groups="guests"/>
          <authenticationUser username="eve" password="eve" groups="staff"/>
        </users></simpleAuthenticationPlugin>
        <authorizationPlugin><map><authorizationMap><authorizationEntries>
          <authorizationEntry queue=">" read="staff" write="staff" admin="staff"/>
          <authorizationEntry queue="fileserver.open" read="guests"/>
        <authorizationEntry topic=">" read="staff,guests" write="staff" admin="staff,guests"/>
        </authorizationEntries></authorizationMap></map></authorizationPlugin>
      </plugins>""";

  @TempDir static Path folder;
  private static WebBroker broker;

  @BeforeAll
  static void start() throws Exception {
    broker = new WebBroker(folder, "allowedOrigins='HTTPS://Shop.test:443/'", PLUGINS);
  }

  @AfterAll
  static void stop() throws Exception {
    broker.close();
  }

  @Test
  void requestsNeedLoginAndGrant() {
    String path = "/api/message/orders?type=queue";
    assertThat(broker.post(path, "x").statusCode()).isEqualTo(401);
    assertThat(broker.get("/fileserver/x").statusCode()).isEqualTo(401);
    assertThat(broker.post(path, "order", as("ann")).statusCode()).isEqualTo(200);
    assertThat(broker.post(path, "x", as("bob")).statusCode()).isEqualTo(403);
    assertThat(broker.get(path, as("bob")).statusCode()).isEqualTo(403);
    assertThat(broker.get(path, as("ann")).body()).isEqualTo("order");
  }

  @Test
  void blobNeedsTheGrantsOfItsFolder() {
    String path = "/fileserver/ID_1";
    assertThat(broker.begin("PUT", path, "x", as("bob")).join().statusCode()).isEqualTo(403);
    assertThat(broker.begin("PUT", path, "secret", as("ann")).join().statusCode()).isEqualTo(201);
    assertThat(broker.get(path, as("bob")).statusCode()).isEqualTo(403);
    assertThat(broker.begin("DELETE", path, "", as("bob")).join().statusCode()).isEqualTo(403);
    assertThat(broker.get(path, as("ann")).body()).isEqualTo("secret");

    broker.begin("PUT", "/fileserver/open/ID_2", "shared", as("ann")).join();
    assertThat(broker.get("/fileserver/open/ID_2", as("bob")).body()).isEqualTo("shared");
    assertThat(broker.get("/fileserver/open/..%2FID_1", as("bob")).statusCode()).isIn(403, 404);
  }

  @Test
  void clientIdReachesNoOtherUsersSession() {
    String path = "/api/message/news?clientId=same&readTimeout=0";
    broker.get(path, as("ann"));
    broker.post(path, "for ann", as("ann"));
    assertThat(broker.get(path, as("bob")).statusCode()).isEqualTo(204);
    assertThat(broker.get(path, as("ann")).body()).isEqualTo("for ann");
  }

  @Test
  void allowedOriginMayReadTheAnswer() {
    var answer =
        broker.post(
            "/api/message/t", "x", "Origin", "https://shop.test", as("ann")[0], as("ann")[1]);
    assertThat(answer.statusCode()).isEqualTo(200);
    assertThat(answer.headers().firstValue("Access-Control-Allow-Origin"))
        .contains("https://shop.test");
  }

  @Test
  void removedUserIsRefusedAfterTheReload() throws Exception {
    assertThat(broker.post("/api/message/t", "x", as("eve")).statusCode()).isEqualTo(200);
    Path file = folder.resolve("activemq.xml");
    Files.writeString(file, Files.readString(file).replace("username=\"eve\"", "username=\"zoe\""));
    WebBroker.await(() -> broker.post("/api/message/t", "x", as("eve")).statusCode() == 401);
  }

  private static String[] as(String user) {
    String pair = Base64.getEncoder().encodeToString((user + ":" + user).getBytes(UTF_8));
    return new String[] {"Authorization", "Basic " + pair};
  }
}
