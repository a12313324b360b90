package io.npukit.distribution;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Spells out the {@code equals} and {@code hashCode} that javac leaves the JVM to generate for a
 * record. No class-data archive can hold generated ones, and making them is a sixth of the work of
 * the plugin's start. Both give the same answers as before. Pure.
 */
final class PlainRecords {
  private static final String GENERATOR = "java/lang/runtime/ObjectMethods";
  private static final String OBJECTS = "java/util/Objects";
  private static final Map<String, String> BOXES =
      Map.of(
          "Z", "java/lang/Boolean",
          "B", "java/lang/Byte",
          "C", "java/lang/Character",
          "S", "java/lang/Short",
          "I", "java/lang/Integer",
          "J", "java/lang/Long",
          "F", "java/lang/Float",
          "D", "java/lang/Double");

  private PlainRecords() {}

  /** Returns any class but a record as it is. */
  static byte[] rewrite(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    if (!"java/lang/Record".equals(reader.getSuperName())) {
      return classFile;
    }
    ClassNode record = new ClassNode();
    reader.accept(record, 0);
    for (MethodNode method : record.methods) {
      Optional<List<Handle>> fields = generatedFrom(method);
      if (fields.isPresent() && !method.name.equals("toString")) {
        method.instructions.clear();
        method.localVariables = null;
        if (method.name.equals("equals")) {
          writeEquals(method, record.name, fields.get());
        } else {
          writeHashCode(method, fields.get());
        }
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    record.accept(writer);
    return writer.toByteArray();
  }

  /** The generator is given the class, the fields' names, and then each field. */
  private static Optional<List<Handle>> generatedFrom(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof InvokeDynamicInsnNode call
          && call.bsm.getOwner().equals(GENERATOR)) {
        return Optional.of(Arrays.stream(call.bsmArgs).skip(2).map(Handle.class::cast).toList());
      }
    }
    return Optional.empty();
  }

  private static void writeEquals(MethodVisitor code, String record, List<Handle> fields) {
    Label same = new Label();
    Label different = new Label();
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, 1);
    code.visitJumpInsn(IF_ACMPEQ, same);
    code.visitVarInsn(ALOAD, 1);
    code.visitTypeInsn(INSTANCEOF, record);
    code.visitJumpInsn(IFEQ, different);
    for (Handle field : fields) {
      code.visitVarInsn(ALOAD, 0);
      read(code, field);
      code.visitVarInsn(ALOAD, 1);
      code.visitTypeInsn(CHECKCAST, record);
      read(code, field);
      String box = BOXES.get(field.getDesc());
      if (box == null) {
        call(code, OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
      } else {
        call(code, box, "compare", "(" + field.getDesc() + field.getDesc() + ")I");
      }
      code.visitJumpInsn(box == null ? IFEQ : IFNE, different);
    }
    answer(code, same, ICONST_1);
    answer(code, different, ICONST_0);
  }

  private static void writeHashCode(MethodVisitor code, List<Handle> fields) {
    code.visitInsn(ICONST_0);
    for (Handle field : fields) {
      code.visitIntInsn(BIPUSH, 31);
      code.visitInsn(IMUL);
      code.visitVarInsn(ALOAD, 0);
      read(code, field);
      String box = BOXES.get(field.getDesc());
      if (box == null) {
        call(code, OBJECTS, "hashCode", "(Ljava/lang/Object;)I");
      } else {
        call(code, box, "hashCode", "(" + field.getDesc() + ")I");
      }
      code.visitInsn(IADD);
    }
    code.visitInsn(IRETURN);
  }

  private static void read(MethodVisitor code, Handle field) {
    code.visitFieldInsn(GETFIELD, field.getOwner(), field.getName(), field.getDesc());
  }

  private static void call(MethodVisitor code, String owner, String name, String descriptor) {
    code.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
  }

  private static void answer(MethodVisitor code, Label label, int constant) {
    code.visitLabel(label);
    code.visitFrame(F_SAME, 0, null, 0, null);
    code.visitInsn(constant);
    code.visitInsn(IRETURN);
  }
}
