package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.config.tree.Verdict;
import org.junit.jupiter.api.Test;

class JmxSettingsTest extends ConfigFixture {
  private static final String USERS =
      """
      <plugins><simpleAuthenticationPlugin><users>
        <authenticationUser username="ada" password="a" groups="admins"/>
      </users></simpleAuthenticationPlugin></plugins>""";

  @Test
  void beansAreOnAndThePortIsClosedUnlessTheFileSaysOtherwise() {
    assertThat(config(broker("")).jmx()).isEqualTo(JmxConfig.DEFAULTS);
    assertThat(config(broker(context("connectorPort='1'") + USERS)).jmx().remote()).isNull();
    assertThat(config("<broker useJmx='false'/>").jmx().enabled()).isFalse();
  }

  @Test
  void thePortIsOnLoopbackByDefault() {
    assertThat(config(broker(context("createConnector='true'") + USERS)).jmx().remote())
        .isEqualTo(new JmxConfig.Remote("127.0.0.1", 1099, 1099, "jmxrmi"));
  }

  @Test
  void theConnectorsSettingsAreHonoured() {
    String settings =
        """
        createConnector='true' connectorHost='mq' connectorPort='2' rmiServerPort='3'
        connectorPath='/b' jmxDomainName='shop'""";
    assertThat(config(broker(context(settings) + USERS)).jmx())
        .isEqualTo(new JmxConfig(true, "shop", new JmxConfig.Remote("mq", 2, 3, "b")));
    assertThat(onlyError(broker(context("jmxDomainName='a:b'")))).contains("jmxDomainName");
  }

  @Test
  void withoutUsersThePortStaysClosedAndAWarningSaysWhy() {
    ConfigReport report = read(broker(context("createConnector='true'")));
    assertThat(report.config().orElseThrow().jmx().remote()).isNull();
    assertThat(texts(report, Verdict.WARNED)).singleElement().asString().contains("needs a login");
  }

  private static String context(String attributes) {
    return "<managementContext><managementContext %s/></managementContext>".formatted(attributes);
  }
}
