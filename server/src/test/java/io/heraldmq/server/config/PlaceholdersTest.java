package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlaceholdersTest extends ConfigFixture {
  private static final String FILES =
      "<property name='locations'><list><value>classpath:a.properties</value>"
          + "<value>file:///${activemq.base}/conf/b.properties</value></list></property>";

  @Test
  void valuesComeFromSystemPropertiesTheEnvironmentAndDefaults() {
    system.put("a", "system");
    environment.putAll(Map.of("a", "hidden", "B_C", "variable", "key", "a"));
    assertThat(
            brokerId("", "${a} ${b.c} ${x:tcp://h:1} ${x:${y:deep}} ${${key}} ${a:${unset}}${x:}"))
        .isEqualTo("system variable tcp://h:1 deep system system");
  }

  @Test
  void laterFileWinsAndItsValuesMayHoldPlaceholders() {
    write("conf/a.properties", (char) 0xFEFF + "first=1\r\nsecond=hidden\r\n");
    write("conf/b.properties", "second = ${first}2");
    assertThat(brokerId(configurer("PropertyPlaceholderConfigurer", FILES), "${second}"))
        .isEqualTo("12");
  }

  @Test
  void eachConfigurerKeepsItsOwnPrecedence() {
    write("conf/a.properties", "a=file");
    system.put("a", "system");
    String override =
        "<property name='systemPropertiesModeName' value='SYSTEM_PROPERTIES_MODE_OVERRIDE'/>";
    assertThat(brokerId(configurer("PropertyPlaceholderConfigurer", FILES), "${a}"))
        .isEqualTo("file");
    assertThat(brokerId(configurer("PropertyPlaceholderConfigurer", FILES + override), "${a}"))
        .isEqualTo("system");
    assertThat(brokerId(configurer("PropertySourcesPlaceholderConfigurer", FILES), "${a}"))
        .isEqualTo("system");
  }

  @Test
  void inlinePropertiesAndTheShortFormAreRead() {
    write("conf/a.properties", "a=é");
    String inline = "<property name='properties'><props><prop key='b'>2</prop></props></property>";
    String beans =
        "<property-placeholder location='a.properties' file-encoding='UTF-8'/>"
            + configurer("PropertyPlaceholderConfigurer", inline);
    assertThat(brokerId(beans, "${a}${b}")).isEqualTo("é2");
  }

  @Test
  void absentFileMattersOnlyWhenAValueNeedsIt() {
    String beans = configurer("PropertyPlaceholderConfigurer", FILES);
    assertThat(brokerId(beans, "plain")).isEqualTo("plain");
    assertThat(onlyError(file(beans, "${a}")))
        .contains("${a} has no value", "a.properties, which is absent");
  }

  @Test
  void fileInAWideEncodingIsNotTakenForAnEmptyOne() throws IOException {
    Files.writeString(write("conf/a.properties", ""), "a=1", StandardCharsets.UTF_16);
    assertThat(onlyError(file(configurer("PropertyPlaceholderConfigurer", FILES), "${a:default}")))
        .contains("set fileEncoding");
  }

  @Test
  void endlessOrExplodingPlaceholderIsRefused() {
    environment.putAll(Map.of("loop", "${loop}", "big", "x".repeat(40_000)));
    assertThat(onlyError(file("", "${loop}"))).contains("refer to itself");
    assertThat(onlyError(file("", "${big}${big}"))).contains("longer than");
    assertThat(onlyError(file("", "${a"))).contains("no closing }");
  }

  private String brokerId(String beans, String value) {
    return config(file(beans, value)).engine().brokerId();
  }

  private static String file(String beans, String brokerId) {
    return "<beans><broker brokerId='%s'/>%s</beans>".formatted(brokerId, beans);
  }

  private static String configurer(String className, String properties) {
    return "<bean class='org.springframework.%s'>%s</bean>".formatted(className, properties);
  }
}
