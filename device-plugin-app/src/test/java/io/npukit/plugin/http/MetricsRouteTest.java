package io.npukit.plugin.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsRouteTest {
  @ParameterizedTest
  @CsvSource({
    "gzip, true",
    "'br, GZIP', true",
    "'gzip; q=0.5', true",
    "gzip;q=0, false",
    "gzip;q=0.000, false",
    "identity, false",
    "x-gzipped, false"
  })
  void compressesOnlyForAClientThatAsks(String header, boolean compressed) {
    assertThat(MetricsRoute.acceptsGzip(List.of(header))).isEqualTo(compressed);
  }
}
