import { CoveredCounter } from '@/kit/cover';

export default function CoverTransparentTrap() {
  return <CoveredCounter cover={{ backgroundColor: 'transparent' }} />;
}
