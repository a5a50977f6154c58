"""`legibility` as a user calls it, on generated apps of 100 and 1,000 files, beside parsing them alone.

A tenth of the files are screens. Each file is about 2.5 kB, with 17 elements, 4 of them controls.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from squiggle.project.syntax import parse

SIZES = (100, 1000)
RUNS = 3
FILE = """\
import { useCallback, useState } from 'react';
import { FlatList, Pressable, StyleSheet, Text, TextInput, View } from 'react-native';
import { Button } from '@/components/Button';
IMPORTS

type Props = { title: string; items: { id: string; name: string }[]; onPick: (id: string) => void };

export EXPORT({ title, items, onPick }: Props) {
  const [search, setSearch] = useState('');
  const [open, setOpen] = useState(false);
  const found = items.filter((item) => item.name.toLowerCase().includes(search.trim().toLowerCase()));
  const toggle = useCallback(() => setOpen((before) => !before), []);
  if (!items.length) return <Text style={styles.empty}>Nothing here yet</Text>;
  return (
    <View style={styles.panel}>
      <View style={styles.header}>
        <Text style={styles.title}>{title}</Text>
        <Pressable onPress={toggle} style={[styles.icon, open && styles.open]}>
          <Text>{open ? 'Hide' : 'Show'}</Text>
        </Pressable>
      </View>
      <TextInput testID="search-NUMBER" placeholder="Search" value={search} onChangeText={setSearch} />
      <FlatList
        data={found}
        keyExtractor={(item) => item.id}
        renderItem={({ item }) => (
          <Pressable role="button" onPress={() => onPick(item.id)} style={styles.row}>
            <Text style={styles.name}>{item.name}</Text>
            <Text style={styles.hint}>{item.id}</Text>
          </Pressable>
        )}
      />
      {open && (
        <View style={styles.footer}>
          <Text style={styles.hint}>{found.length} found</Text>
          <Button title="Clear" onPress={() => setSearch('')} />
        </View>
      )}
      <View>CHILDREN</View>
    </View>
  );
}

const styles = StyleSheet.create({
  panel: { flex: 1, padding: 16, gap: 12, backgroundColor: '#ffffff' },
  header: { flexDirection: 'row', alignItems: 'center', justifyContent: 'space-between' },
  title: { fontSize: 20, fontWeight: '600' },
  icon: { width: 32, height: 32, alignItems: 'center', justifyContent: 'center' },
  open: { opacity: 0.6 },
  row: { minHeight: 48, flexDirection: 'row', alignItems: 'center', gap: 8 },
  name: { flex: 1, fontSize: 16 },
  hint: { fontSize: 13, color: '#666666' },
  footer: { paddingTop: 8, borderTopWidth: 1, borderColor: '#eeeeee' },
  empty: { textAlign: 'center', color: '#666666' },
});
"""
BUTTON = """\
import { Pressable, Text, type PressableProps } from 'react-native';
export function Button({ title, ...rest }: PressableProps & { title: string }) {
  return <Pressable role="button" {...rest}><Text>{title}</Text></Pressable>;
}
"""


def write_app(root, files):
    for folder in (".squiggle", "src/app", "src/components"):
        (root / folder).mkdir(parents=True)
    (root / "package.json").write_text(json.dumps({"dependencies": {"expo": "*", "expo-router": "*"}}))
    (root / "src/components/Button.tsx").write_text(BUTTON)
    for number in range(files - 1):
        is_screen = number % 10 == 0
        panels = [f"Panel{each}" for each in range(number + 1, number + 10) if is_screen and each < files - 1]
        pieces = {
            "IMPORTS": "\n".join(f"import {{ {name} }} from '@/components/{name}';" for name in panels),
            "EXPORT": f"default function Page{number}" if is_screen else f"function Panel{number}",
            "CHILDREN": "".join(
                f'<{name} title="More" items={{items}} onPick={{onPick}} />' for name in panels
            ),
            "NUMBER": str(number),
        }
        text = FILE
        for name, piece in pieces.items():
            text = text.replace(name, piece)
        name = f"src/app/page{number}.tsx" if is_screen else f"src/components/Panel{number}.tsx"
        (root / name).write_text(text)


def timed(root, *flags):
    """Seconds on the clock and of CPU, and the result."""
    command = [Path(sys.executable).with_name("squiggle"), "legibility", "--json", *flags]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=root, env=os.environ, capture_output=True, check=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, sum(after[:2]) - sum(before[:2]), json.loads(done.stdout)


def main():
    for files in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            write_app(root, files)
            start = time.process_time()
            for path in root.rglob("*.tsx"):
                parse(path.read_bytes())
            parsing = time.process_time() - start
            wall, cpu, result = min((timed(root) for _ in range(RUNS)), key=lambda each: each[0])
            assert result["files"] == files
            print(
                f"{files:,} files, {len(result['findings']):,} findings: {wall:.2f} s, {cpu:.2f} s of CPU, "
                f"{cpu / parsing:.1f} times parsing alone"
            )
            wall, cpu, result = timed(root, "--fix")
            added = len(result["fixes"]["findings"])
            print(f"  --fix, {added:,} testIDs: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main()
