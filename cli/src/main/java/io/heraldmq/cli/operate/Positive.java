package io.heraldmq.cli.operate;

import picocli.CommandLine;

/** Reads an option's count. */
final class Positive implements CommandLine.ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    if (!text.matches("0*[1-9]\\d{0,14}")) {
      throw new CommandLine.TypeConversionException("it must be a whole number from 1");
    }
    return Long.valueOf(text);
  }
}
