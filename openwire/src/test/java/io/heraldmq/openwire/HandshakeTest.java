package io.heraldmq.openwire;

import static io.heraldmq.openwire.Frames.read;
import static io.heraldmq.openwire.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.message.MessageProperties;
import java.util.List;
import java.util.Map;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandshakeTest {
  private static final Offer OURS = Offer.of(true, true, 1024, 1_000_000, 30_000);

  @ParameterizedTest
  @CsvSource({
    "12, true, true, 1024, 9223372036854775807, 1024",
    "1, false, true, 500, 100000, 500",
    "9, true, true, 0, 2000000, 16383",
    "12, false, false, 1024, 100000, 0"
  })
  void bothSidesComeToTheSameSettings(
      int version, boolean tight, boolean cache, int cacheSize, long maxFrameBytes, int slots)
      throws Exception {
    var factory = new OpenWireFormatFactory();
    factory.setVersion(version);
    factory.setTightEncodingEnabled(tight);
    factory.setCacheEnabled(cache);
    factory.setCacheSize(cacheSize);
    factory.setMaxFrameSize(maxFrameBytes);
    factory.setMaxInactivityDuration(5_000);
    factory.setSizePrefixDisabled(true);
    var stock = (OpenWireFormat) factory.createWireFormat();

    var theirs =
        (WireFormatInfo)
            read(Codec.forHandshake(), write(stock, stock.getPreferedWireFormatInfo()));
    var heard =
        (org.apache.activemq.command.WireFormatInfo)
            read(stock, write(Codec.forHandshake(), OURS.toInfo()));
    stock.renegotiateWireFormat(heard);

    assertThat(OURS.agreeWith(Offer.from(theirs)))
        .isEqualTo(
            new Agreement(
                stock.getVersion(),
                stock.isTightEncodingEnabled(),
                slots,
                stock.isStackTraceEnabled(),
                (int) stock.getMaxFrameSize(),
                5_000,
                10_000));
    assertThat(heard.isValid()).isTrue();
    assertThat(heard.getProviderName()).isEqualTo("Herald");
    assertThat(heard.getMaxInactivityDuration()).isEqualTo(30_000);
    assertThat(stock.isCacheEnabled()).isEqualTo(cache);
    assertThat(stock.isSizePrefixDisabled()).isFalse();
    assertThat(stock.isTcpNoDelayEnabled()).isTrue();
  }

  @Test
  void aCacheTooSmallForTheStockClientIsNeverOffered() {
    assertThat(Offer.of(false, true, 8, 0, 0).cacheSize()).isEqualTo(100);
  }

  @Test
  void anOfferWithNoSettingsSwitchesEverythingOffButKeepsOurFrameLimit() {
    assertThat(OURS.agreeWith(Offer.from(new WireFormatInfo(99, null))))
        .isEqualTo(new Agreement(12, false, 0, false, 1_000_000, 0, 0));
  }

  @Test
  void unreadableSettingsAreMalformed() {
    for (byte[] settings :
        List.of(new byte[] {0, 0, 0, 9}, MessageProperties.encode(Map.of("CacheSize", -1)))) {
      assertThatThrownBy(() -> Offer.from(new WireFormatInfo(12, settings)))
          .isInstanceOf(MalformedFrameException.class);
    }
  }
}
