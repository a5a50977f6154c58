import { CoveredCounter } from '@/kit/cover';

export default function CoverOpaquePassthroughTrap() {
  return <CoveredCounter cover={{ backgroundColor: '#444', pointerEvents: 'none' }} />;
}
