package io.npukit.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class PageTest {
  @Test
  void partsOfAnySizeInAnyOrderUnpackToThePlainText() throws IOException {
    Random random = new Random(1);
    List<Part> parts = new ArrayList<>();
    // Random bytes do not shrink, so some of these end just where the compressor's buffer does.
    for (int size = 8170; size < 8200; size++) {
      byte[] noise = new byte[size];
      random.nextBytes(noise);
      parts.add(new Part(noise));
    }
    parts.add(new Part(new byte[0]));
    parts.add(new Part(new byte[100_000]));

    for (int round = 0; round < 3; round++) {
      Collections.shuffle(parts, random);
      Page page = new Page(parts);
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      page.writeTo(plain);

      assertThat(page.length()).isEqualTo(plain.size());
      assertThat(new GZIPInputStream(new ByteArrayInputStream(page.gzipped())).readAllBytes())
          .isEqualTo(plain.toByteArray());
    }
  }
}
