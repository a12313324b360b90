package io.npukit.distribution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The JVM's own methods are the reference for the rewritten ones. */
class PlainRecordsTest {
  record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  record Nothing() {}

  record Loose(int ignored) {
    @Override
    public final boolean equals(Object other) {
      return other instanceof Loose;
    }

    @Override
    public final int hashCode() {
      return 7;
    }
  }

  private static final Object[] FIRST = {
    true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "text"
  };
  private static final Object[] OTHER = {
    false, (byte) 1, 'd', (short) -2, -3, 1L << 41, 1f, -0.0, null
  };

  @Test
  void aDifferenceInAnyOneFieldCountsAsItDoesForTheJvm() throws Exception {
    List<Object[]> samples = new ArrayList<>();
    samples.add(FIRST);
    for (int field = 0; field < FIRST.length; field++) {
      Object[] sample = FIRST.clone();
      sample[field] = OTHER[field];
      samples.add(sample);
    }
    Class<?> plain = rewritten(Every.class);

    for (Object[] one : samples) {
      assertThat(make(plain, one).hashCode()).isEqualTo(make(Every.class, one).hashCode());
      for (Object[] other : samples) {
        assertThat(make(plain, one).equals(make(plain, other)))
            .as("%s and %s", Arrays.toString(one), Arrays.toString(other))
            .isEqualTo(make(Every.class, one).equals(make(Every.class, other)));
      }
    }
  }

  @Test
  void aRecordEqualsItselfAndNeitherNullNorAnotherType() throws Exception {
    Class<?> plain = rewritten(Nothing.class);
    Object nothing = make(plain);

    assertThat(Arrays.asList(nothing, make(plain), null, "text"))
        .map(nothing::equals)
        .containsExactly(true, true, false, false);
    assertThat(nothing).hasToString("Nothing[]");
  }

  @Test
  void methodsThatWereWrittenByHandStay() throws Exception {
    Class<?> plain = rewritten(Loose.class);

    assertThat(make(plain, 1)).isEqualTo(make(plain, 2));
    assertThat(make(plain, 1).hashCode()).isEqualTo(7);
  }

  @Test
  void theGeneratorIsNoLongerNeeded() throws IOException {
    byte[] before = bytesOf(Every.class);

    assertThat(new String(before, ISO_8859_1)).contains("ObjectMethods");
    assertThat(new String(PlainRecords.rewrite(before), ISO_8859_1))
        .doesNotContain("ObjectMethods");
  }

  private static Object make(Class<?> record, Object... fields)
      throws ReflectiveOperationException {
    Constructor<?> constructor = record.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    return constructor.newInstance(fields);
  }

  /** The outer class comes along, since a nested one asks it for its simple name. */
  private static Class<?> rewritten(Class<?> record) throws IOException {
    class Apart extends ClassLoader {
      Class<?> define(Class<?> type) throws IOException {
        byte[] bytes = PlainRecords.rewrite(bytesOf(type));
        return defineClass(type.getName(), bytes, 0, bytes.length);
      }
    }
    Apart loader = new Apart();
    loader.define(PlainRecordsTest.class);
    return loader.define(record);
  }

  private static byte[] bytesOf(Class<?> type) throws IOException {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in.readAllBytes();
    }
  }
}
