package io.heraldmq.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Part of an answer of the API. A path is a field's name, or several with slashes between. */
record Answer(JsonNode json) {
  Answer at(String path) {
    return new Answer(json.at("/" + path));
  }

  boolean has(String path) {
    return at(path).isPresent();
  }

  /** Empty if it is null or absent. */
  String text(String path) {
    return at(path).text();
  }

  String text() {
    if (!isPresent()) {
      return "";
    }
    return json.isString() ? json.stringValue() : line();
  }

  long number(String path) {
    return at(path).json.asLong(0);
  }

  /** A number, written for people. */
  String count(String path) {
    return Words.count(number(path));
  }

  boolean flag(String path) {
    return at(path).json.asBoolean(false);
  }

  /** Those of these flags that are set. */
  String flags(String... paths) {
    return Stream.of(paths).filter(this::flag).collect(Collectors.joining(", "));
  }

  List<Answer> list(String path) {
    return at(path).json.valueStream().map(Answer::new).toList();
  }

  Map<String, Answer> fields(String path) {
    Map<String, Answer> fields = new LinkedHashMap<>();
    at(path).json.forEachEntry((name, value) -> fields.put(name, new Answer(value)));
    return fields;
  }

  /** As JSON, on one line. */
  String line() {
    return new String(Json.write(json), UTF_8);
  }

  private boolean isPresent() {
    return !json.isNull() && !json.isMissingNode();
  }
}
