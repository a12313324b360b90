package io.npukit.allocator.vnpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
  @ParameterizedTest
  @CsvSource({
    "vir01, 1c, 1, 1, 0, SHARE",
    "vir02, 2c, 2, 2, 0, SHARE",
    "vir02_1c, 2c.1cpu, 2, 1, 0, SHARE",
    "vir04, 4c, 4, 4, 0, SHARE",
    "vir04_3c, 4c.3cpu, 4, 3, 0, SHARE",
    "vir04_3c_ndvpp, 4c.3cpu.ndvpp, 4, 3, 0, NONE",
    "vir04_4c_dvpp, 4c.4cpu.dvpp, 4, 4, 0, ALL",
    "vir08, 8c, 8, 3, 0, SHARE",
    "vir16, 16c, 16, 7, 0, SHARE",
    "vir03_1c_8g, 3c.1cpu.8g, 3, 1, 8, SHARE",
    "vir05_1c_8g, 5c.1cpu.8g, 5, 1, 8, SHARE",
    "vir05_1c_16g, 5c.1cpu.16g, 5, 1, 16, SHARE",
    "vir06_1c_16g, 6c.1cpu.16g, 6, 1, 16, SHARE",
    "vir10_3c_16g, 10c.3cpu.16g, 10, 3, 16, SHARE",
    "vir10_3c_16g_nm, 10c.3cpu.16g.ndvpp, 10, 3, 16, NONE",
    "vir10_4c_16g_m, 10c.4cpu.16g.dvpp, 10, 4, 16, ALL",
    "vir10_3c_32g, 10c.3cpu.32g, 10, 3, 32, SHARE",
    "vir12_3c_32g, 12c.3cpu.32g, 12, 3, 32, SHARE"
  })
  void eachHasTheVendorsSuffixAndTheDriversSize(
      String name, String suffix, int cores, int cpus, int gigabytes, Template.Media media) {
    Template template = Models.template(name);

    assertThat(Template.withSuffix(suffix)).hasValue(template);
    assertThat(template.cores()).isEqualTo(cores);
    assertThat(template.aiCpus()).isEqualTo(cpus);
    assertThat(template.memoryGigabytes().orElse(0)).isEqualTo(gigabytes);
    assertThat(template.media()).isEqualTo(media);
  }

  @Test
  void thereAreNoOthers() {
    assertThat(Template.all()).hasSize(18);
    assertThat(Template.named("vir02_")).isEmpty();
    assertThat(Template.named("2c")).isEmpty();
    assertThat(Template.withSuffix("10c")).isEmpty();
  }
}
