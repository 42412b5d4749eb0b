import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.codehaus.mojo.animal_sniffer.Clazz;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * Prints what compiled classes use on each API level, as "LEVEL ok|missing WHAT".
 *
 * It follows the code as that level would run it: where SDK_INT is compared with a number, it takes only that level's
 * branch. A static method counts only if such code calls it. Every other method always counts.
 *
 * Arguments: the folder of classes, the folder of tools, and the levels.
 */
public final class ApiCheck implements Opcodes {
    private static final Map<String, ClassNode> OURS = new TreeMap<>();
    /** The android-all jars lack Android's own java.* classes. These are API 26's, and later levels only add to them. */
    private static final Map<String, Clazz> JAVA = new HashMap<>();

    private final int level;
    private final ZipFile jar;
    private final Map<String, ClassNode> android = new HashMap<>();
    private final Set<MethodNode> reached = new HashSet<>();
    private final Set<String> report = new TreeSet<>();

    private ApiCheck(int level, ZipFile jar) {
        this.level = level;
        this.jar = jar;
    }

    public static void main(String[] arguments) throws Exception {
        try (Stream<Path> files = Files.walk(new File(arguments[0]).toPath())) {
            for (Path file : files.filter(Files::isRegularFile).toArray(Path[]::new)) {
                ClassNode type = read(Files.newInputStream(file), 0);
                OURS.put(type.name, type);
            }
        }
        File signatures = new File(arguments[1], "android-26.signature");
        try (ObjectInputStream in = new ObjectInputStream(new GZIPInputStream(new FileInputStream(signatures)))) {
            for (Clazz type = (Clazz) in.readObject(); type != null; type = (Clazz) in.readObject()) {
                if (type.getName().startsWith("java/")) JAVA.put(type.getName(), type);
            }
        }
        for (String level : Arrays.copyOfRange(arguments, 2, arguments.length)) {
            try (ZipFile jar = new ZipFile(new File(arguments[1], "android-" + level + ".jar"))) {
                new ApiCheck(Integer.parseInt(level), jar).run();
            }
        }
    }

    private void run() {
        for (ClassNode type : OURS.values()) {
            useClass(type.superName);
            type.interfaces.forEach(this::useClass);
            for (FieldNode field : type.fields) useType(Type.getType(field.desc));
            for (MethodNode method : type.methods) {
                boolean onlyIfCalled = (method.access & ACC_STATIC) != 0 && !method.name.matches("main|<clinit>");
                if (!onlyIfCalled) reach(method);
            }
            checkCallbacks(type);
        }
        for (String line : report) System.out.println(level + " " + line);
    }

    private void reach(MethodNode method) {
        if (!reached.add(method)) return;
        Type signature = Type.getMethodType(method.desc);
        useType(signature.getReturnType());
        for (Type argument : signature.getArgumentTypes()) useType(argument);
        Set<AbstractInsnNode> seen = new HashSet<>();
        follow(method.instructions.getFirst(), seen);
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (block.type != null) useClass(block.type);
            follow(block.handler, seen);
        }
    }

    private void follow(AbstractInsnNode start, Set<AbstractInsnNode> seen) {
        for (AbstractInsnNode at = start; at != null && seen.add(at); at = at.getNext()) {
            use(at);
            int opcode = at.getOpcode();
            if (at instanceof JumpInsnNode) {
                Boolean jumps = opcode == GOTO ? Boolean.TRUE : jumpsOnThisLevel(at);
                if (!Boolean.FALSE.equals(jumps)) follow(((JumpInsnNode) at).label, seen);
                if (Boolean.TRUE.equals(jumps)) return;
            } else if (at instanceof LookupSwitchInsnNode) {
                for (LabelNode label : ((LookupSwitchInsnNode) at).labels) follow(label, seen);
                follow(((LookupSwitchInsnNode) at).dflt, seen);
            } else if (at instanceof TableSwitchInsnNode) {
                for (LabelNode label : ((TableSwitchInsnNode) at).labels) follow(label, seen);
                follow(((TableSwitchInsnNode) at).dflt, seen);
            } else if (opcode == ATHROW || (opcode >= IRETURN && opcode <= RETURN)) {
                return;
            }
        }
    }

    /** Null unless the jump is that of `SDK_INT >= N` or `SDK_INT < N`. */
    private Boolean jumpsOnThisLevel(AbstractInsnNode jump) {
        AbstractInsnNode number = jump.getPrevious();
        if (number.getOpcode() != BIPUSH || number.getPrevious() == null || number.getPrevious().getOpcode() != GETSTATIC) return null;
        FieldInsnNode field = (FieldInsnNode) number.getPrevious();
        if (!field.owner.equals("android/os/Build$VERSION") || !field.name.equals("SDK_INT")) return null;
        boolean below = level < ((IntInsnNode) number).operand;
        if (jump.getOpcode() == IF_ICMPLT) return below;
        if (jump.getOpcode() == IF_ICMPGE) return !below;
        return null;
    }

    private void use(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof TypeInsnNode) {
            useClass(((TypeInsnNode) instruction).desc);
        } else if (instruction instanceof LdcInsnNode && ((LdcInsnNode) instruction).cst instanceof Type) {
            useType((Type) ((LdcInsnNode) instruction).cst);
        } else if (instruction instanceof FieldInsnNode) {
            FieldInsnNode field = (FieldInsnNode) instruction;
            useMember(field.owner, field.name + "#" + field.desc, opcode == GETSTATIC || opcode == PUTSTATIC);
        } else if (instruction instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) instruction;
            useMember(call.owner, call.name + call.desc, opcode == INVOKESTATIC);
            ClassNode owner = find(call.owner);
            if (owner != null && call.itf != ((owner.access & ACC_INTERFACE) != 0)) note(false, call.owner + " of that kind");
            // What is looked up by name cannot be checked.
            boolean byName = call.owner.equals("java/lang/Class") && call.name.matches("forName|get(Declared)?(Method|Field|Constructor)s?");
            if (byName) note(false, "a way to check reflection");
        }
    }

    private void useType(Type type) {
        if (type.getSort() == Type.ARRAY) useType(type.getElementType());
        else if (type.getSort() == Type.OBJECT) useClass(type.getInternalName());
    }

    private void useClass(String name) {
        if (name.startsWith("[")) useType(Type.getType(name));
        else if (!OURS.containsKey(name)) note(JAVA.containsKey(name) || (find(name) != null && isPublic(find(name).access)), name);
    }

    private void useMember(String owner, String member, boolean isStatic) {
        useClass(owner);
        boolean found = has(owner, member, isStatic);
        if (!found || !OURS.containsKey(owner)) note(found, owner + "." + member);
    }

    /** A member is `name(arguments)result` or `name#type`. */
    private boolean has(String owner, String member, boolean isStatic) {
        List<String> above = new ArrayList<>();
        Clazz library = JAVA.get(owner);
        ClassNode type = find(owner);
        if (library != null) {
            if (library.getSignatures().contains(member)) return true;
            above.add(library.getSuperClass());
            if (library.getSuperInterfaces() != null) above.addAll(Arrays.asList(library.getSuperInterfaces()));
        } else if (type != null) {
            boolean ours = OURS.containsKey(owner);
            for (FieldNode field : type.fields) {
                if (member.equals(field.name + "#" + field.desc)) return ours || isUsable(field.access, isStatic);
            }
            for (MethodNode method : type.methods) {
                if (!member.equals(method.name + method.desc)) continue;
                if (ours) reach(method);
                return ours || isUsable(method.access, isStatic);
            }
            above.add(type.superName);
            above.addAll(type.interfaces);
        }
        return !member.startsWith("<init>") && above.stream().anyMatch(name -> name != null && has(name, member, isStatic));
    }

    /** Android may call every abstract method of an interface that we implement. */
    private void checkCallbacks(ClassNode type) {
        for (String name : type.interfaces) {
            if (find(name) == null) continue;
            for (MethodNode method : find(name).methods) {
                if ((method.access & ACC_ABSTRACT) == 0) continue;
                boolean written = type.methods.stream().anyMatch(own -> own.name.equals(method.name) && own.desc.equals(method.desc));
                note(written, name + "." + method.name + method.desc + " in " + type.name);
            }
        }
    }

    private static boolean isPublic(int access) {
        return (access & ACC_PUBLIC) != 0;
    }

    private static boolean isUsable(int access, boolean isStatic) {
        return isPublic(access) && isStatic == ((access & ACC_STATIC) != 0);
    }

    private void note(boolean exists, String what) {
        report.add((exists ? "ok " : "missing ") + what);
    }

    /** Null for a class of java.*, and for one that the level lacks. */
    private ClassNode find(String name) {
        if (OURS.containsKey(name)) return OURS.get(name);
        ZipEntry entry = name.startsWith("java/") ? null : jar.getEntry(name + ".class");
        if (entry == null) return null;
        return android.computeIfAbsent(name, key -> {
            try {
                return read(jar.getInputStream(entry), ClassReader.SKIP_CODE);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        });
    }

    private static ClassNode read(InputStream bytes, int flags) throws IOException {
        try (InputStream in = bytes) {
            ClassNode type = new ClassNode();
            new ClassReader(in).accept(type, flags | ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            return type;
        }
    }
}
