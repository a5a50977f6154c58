import { StyleSheet } from 'react-native';

export const colors = {
  background: '#F7F5F0',
  surface: '#FFFFFF',
  border: '#E3DFD5',
  ink: '#1E2521',
  muted: '#667069',
  accent: '#1F6B4F',
  accentSoft: '#E2EFE8',
  danger: '#B3372B',
  scrim: 'rgba(20, 26, 22, 0.45)',
};

export const text = StyleSheet.create({
  title: { fontSize: 26, fontWeight: '700', color: colors.ink },
  heading: { fontSize: 19, fontWeight: '700', color: colors.ink },
  strong: { fontSize: 16, fontWeight: '600', color: colors.ink },
  body: { fontSize: 16, lineHeight: 23, color: colors.ink },
  caption: { fontSize: 14, color: colors.muted },
  error: { fontSize: 14, color: colors.danger },
});

export const layout = StyleSheet.create({
  fill: { flex: 1 },
  content: { padding: 16, gap: 14 },
  row: { flexDirection: 'row', alignItems: 'center', justifyContent: 'space-between', gap: 12 },
  card: {
    padding: 14,
    borderRadius: 14,
    borderWidth: 1,
    borderColor: colors.border,
    backgroundColor: colors.surface,
  },
  footer: {
    padding: 16,
    gap: 10,
    borderTopWidth: 1,
    borderColor: colors.border,
    backgroundColor: colors.surface,
  },
  sheet: {
    padding: 20,
    paddingBottom: 36,
    gap: 12,
    borderTopLeftRadius: 22,
    borderTopRightRadius: 22,
    backgroundColor: colors.surface,
  },
});
