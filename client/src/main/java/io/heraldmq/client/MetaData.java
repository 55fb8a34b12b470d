package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.ConnectionMetaData;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** What this client is. */
final class MetaData implements ConnectionMetaData {
  @Override
  public String getJMSVersion() {
    return "3.1";
  }

  @Override
  public int getJMSMajorVersion() {
    return 3;
  }

  @Override
  public int getJMSMinorVersion() {
    return 1;
  }

  @Override
  public String getJMSProviderName() {
    return "Herald";
  }

  /** Outside its jar it has no version. */
  @Override
  public String getProviderVersion() {
    return requireNonNullElse(MetaData.class.getPackage().getImplementationVersion(), "0.0");
  }

  @Override
  public int getProviderMajorVersion() {
    return Integer.parseInt(getProviderVersion().split("\\D", -1)[0]);
  }

  @Override
  public int getProviderMinorVersion() {
    return Integer.parseInt(getProviderVersion().split("\\D", -1)[1]);
  }

  @Override
  public Enumeration<String> getJMSXPropertyNames() {
    return Collections.enumeration(
        List.of(
            Outgoing.DELIVERY_COUNT,
            Outgoing.GROUP_ID,
            Outgoing.GROUP_SEQUENCE,
            Outgoing.USER_ID,
            "JMSXProducerTXID"));
  }
}
